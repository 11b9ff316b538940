package io.namedlocks.spring.internal.selfcalls;

import static io.namedlocks.spring.internal.selfcalls.Value.Simple.SELF;
import static io.namedlocks.spring.internal.selfcalls.Value.Simple.UNKNOWN;

import io.namedlocks.LockMode;
import io.namedlocks.spring.internal.declared.NameTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A lock's name in terms of an entry's arguments, so that two templates with different parameters can be compared. */
record SymbolicName(List<Value> parts, LockMode mode) {
    private static final Pattern GETTER_CHAIN = Pattern.compile("#\\{#(\\w+)((?:\\??\\.\\w+(?:\\(\\))?)*)}");
    private static final Pattern VARIABLE = Pattern.compile("#(\\w+)");
    /** The JDK's clocks and random numbers, and new objects. */
    private static final Pattern CHANGING =
            Pattern.compile("(T\\((java\\.[\\w.]+|\\w+)\\)\\.|new )[\\w.]+\\(\\)|\\.now\\(");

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

    /** A chain of getters can be compared with the caller's code, and any other expression with its like. */
    private static Value evaluate(NameTemplate.Part part, List<Value> arguments) {
        Function<String, Value> variables = name -> {
            Integer index = part.variables().get(name);
            return index == null ? SELF : index < arguments.size() ? arguments.get(index) : UNKNOWN;
        };
        Matcher chain = GETTER_CHAIN.matcher(part.source());
        if (chain.matches()) {
            Value value = variables.apply(chain.group(1));
            for (Matcher step = WORD.matcher(chain.group(2)); step.find(); ) {
                value = value.property(step.group(), "");
            }
            return value;
        }
        if (CHANGING.matcher(part.source()).find()
                || !part.variables().keySet().stream().map(variables).allMatch(SymbolicName::isSure)) {
            return UNKNOWN;
        }
        String filledIn = VARIABLE.matcher(part.source())
                .replaceAll(found -> Matcher.quoteReplacement(
                        part.variables().containsKey(found.group(1))
                                ? textOf(variables.apply(found.group(1)))
                                : found.group()));
        return new Value.Path(filledIn, false);
    }

    private static boolean isSure(Value value) {
        return value instanceof Value.Text || value instanceof Value.Path;
    }

    private static String textOf(Value value) {
        return value instanceof Value.Path path
                ? path.path()
                : value instanceof Value.Elements some ? some.of() : value.toString();
    }

    /** Whether whoever holds this name surely holds that one, in some mode. */
    boolean includes(SymbolicName wanted) {
        return parts.size() == wanted.parts.size()
                && IntStream.range(0, parts.size()).allMatch(i -> includes(parts.get(i), wanted.parts.get(i)));
    }

    private static boolean includes(Value held, Value wanted) {
        return isSure(held) && textOf(held).equals(textOf(wanted));
    }

    boolean isAsStrongAs(SymbolicName wanted) {
        return mode == LockMode.EXCLUSIVE || wanted.mode == LockMode.SHARED;
    }
}
