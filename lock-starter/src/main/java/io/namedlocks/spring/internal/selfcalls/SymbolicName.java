package io.namedlocks.spring.internal.selfcalls;

import static io.namedlocks.spring.internal.selfcalls.Value.Simple.SELF;
import static io.namedlocks.spring.internal.selfcalls.Value.Simple.UNKNOWN;

import io.namedlocks.LockMode;
import io.namedlocks.spring.internal.declared.NameTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A lock's name in terms of an entry's arguments, so that two templates with different parameters can be compared. */
record SymbolicName(List<Value> parts, LockMode mode) {
    private static final Pattern GETTER_CHAIN = Pattern.compile("#\\{#(\\w+)((?:\\??\\.\\w+(?:\\(\\))?)*)}");
    private static final Pattern WORD = Pattern.compile("\\w+");

    /** The name that a template gives for these arguments. */
    static SymbolicName of(NameTemplate template, List<Value> arguments) {
        List<Value> parts = new ArrayList<>();
        for (NameTemplate.Part part : template.parts()) {
            Value value = part.source().startsWith("#{") ? evaluate(part, arguments) : new Value.Text(part.source());
            int last = parts.size() - 1;
            if (last >= 0 && parts.get(last) instanceof Value.Text before && value instanceof Value.Text after) {
                parts.set(last, new Value.Text(before.text() + after.text()));
            } else {
                parts.add(value);
            }
        }
        return new SymbolicName(parts, template.mode());
    }

    /** Any expression but a chain of getters may give something else each time. */
    private static Value evaluate(NameTemplate.Part part, List<Value> arguments) {
        Matcher chain = GETTER_CHAIN.matcher(part.source());
        if (!chain.matches()) {
            return UNKNOWN;
        }
        Integer index = part.variables().get(chain.group(1));
        Value value = index == null ? SELF : index < arguments.size() ? arguments.get(index) : UNKNOWN;
        for (Matcher step = WORD.matcher(chain.group(2)); step.find(); ) {
            value = value.property(step.group());
        }
        return value;
    }

    /** Whether whoever holds this name surely holds that one, in some mode. */
    boolean includes(SymbolicName wanted) {
        return parts.size() == wanted.parts.size()
                && IntStream.range(0, parts.size()).allMatch(i -> includes(parts.get(i), wanted.parts.get(i)));
    }

    private static boolean includes(Value held, Value wanted) {
        return (held instanceof Value.Text || held instanceof Value.Path)
                && (held.equals(wanted) || (wanted instanceof Value.Element element && held.equals(element.of())));
    }

    boolean isAsStrongAs(SymbolicName wanted) {
        return mode == LockMode.EXCLUSIVE || wanted.mode == LockMode.SHARED;
    }
}
