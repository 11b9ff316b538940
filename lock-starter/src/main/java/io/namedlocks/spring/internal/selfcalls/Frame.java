package io.namedlocks.spring.internal.selfcalls;

import static io.namedlocks.spring.internal.selfcalls.Value.Simple.SELF;
import static io.namedlocks.spring.internal.selfcalls.Value.Simple.UNKNOWN;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** One run of a method on known arguments, which turns its {@link Term}s into {@link Value}s. */
final class Frame {
    private final Body body;
    private final List<Value> arguments;
    private final Set<String> selfFields;
    private final Consumer<Value> lostTrack;
    private final Map<Term, Value> known = new HashMap<>();

    /** Takes the bean's fields that hold the bean itself, and what to tell of a value that can't be followed further. */
    Frame(Body body, List<Value> arguments, Set<String> selfFields, Consumer<Value> lostTrack) {
        this.body = body;
        this.arguments = arguments;
        this.selfFields = selfFields;
        this.lostTrack = lostTrack;
    }

    List<Value> valuesOf(List<Term> terms) {
        return terms.stream().map(this::valueOf).toList();
    }

    Value valueOf(Term term) {
        Value value = known.putIfAbsent(term, UNKNOWN); // A variable may be defined by itself, in a loop.
        if (value == null) {
            value = evaluate(term);
            known.put(term, value);
        }
        return value;
    }

    private Value evaluate(Term term) {
        if (term instanceof Term.Parameter parameter && parameter.index() < arguments.size()) {
            return arguments.get(parameter.index());
        } else if (term instanceof Term.Local local) {
            return anyOf(valuesOf(body.locals.getOrDefault(local.slot(), List.of())));
        } else if (term instanceof Term.Either either) {
            return anyOf(valuesOf(List.of(either.one(), either.other())));
        } else if (term instanceof Term.Constant constant) {
            return new Value.Text(constant.text());
        } else if (term instanceof Term.Field field) {
            return fieldOf(valueOf(field.object()), field.name());
        } else if (term instanceof Term.Lambda lambda) {
            return new Value.Closure(body, lambda.body(), lambda.implemented(), valuesOf(lambda.captured()));
        } else if (term instanceof Term.Created created) {
            return new Value.Instance(created.type());
        } else if (term instanceof Term.Result result) {
            return resultOf(body.calls.get(result.call()));
        }
        return UNKNOWN;
    }

    /** What may be the bean counts as the bean, and what may be something else is no sure part of a name. */
    private Value anyOf(List<Value> values) {
        if (values.stream().distinct().count() == 1) {
            return values.get(0);
        }
        values.forEach(lostTrack);
        return values.contains(SELF) ? SELF : UNKNOWN;
    }

    private Value fieldOf(Value object, String name) {
        if (object instanceof Value.Instance instance) {
            return instance.fields.getOrDefault(name, UNKNOWN);
        }
        return object.equals(SELF) && selfFields.contains(name) ? SELF : object.property(name);
    }

    private Value resultOf(Body.Call call) {
        if (!call.site().hasReceiver() || call.operands().size() > 1) {
            return UNKNOWN;
        }
        Value receiver = valueOf(call.operands().get(0));
        if (receiver instanceof Value.Path collection && KnownCalls.isOnCollection(call.site(), "iterator")) {
            return new Value.Elements(collection);
        } else if (receiver instanceof Value.Elements elements
                && call.site().name().equals("next")) {
            return new Value.Element(elements.of());
        }
        return receiver.property(call.site().name());
    }
}
