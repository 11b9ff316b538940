package io.namedlocks.spring.internal.declared;

import io.namedlocks.LockMode;
import io.namedlocks.spi.LockNames;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.EvaluationException;

/**
 * A parsed template, which turns a call into lock names. Values are joined as text and never evaluated.
 *
 * @param text the template, with its properties resolved
 * @param permits how many holders a name accepts: 1 if it is exclusive, and {@link Integer#MAX_VALUE} if it is plainly shared
 */
public record NameTemplate(String text, int permits, List<Part> parts) {
    /** Literal text, an argument or an expression. */
    @FunctionalInterface
    public interface Value {
        @Nullable
        Object of(@Nullable Object target, @Nullable Object[] arguments);
    }

    /** {@code variables} has the index of each argument that an expression reads. */
    public record Part(String source, Map<String, Integer> variables, Value value) {}

    /** The template with a {@code *} for each part that a call fills in. */
    public String shape() {
        StringBuilder shape = new StringBuilder();
        for (Part part : parts) {
            shape.append(part.source().startsWith("#{") ? "*" : part.source());
        }
        return shape.toString();
    }

    public LockMode mode() {
        return permits == 1 ? LockMode.EXCLUSIVE : LockMode.SHARED;
    }

    /**
     * One name, or one for each element of the part that is a collection.
     *
     * @throws IllegalArgumentException if a part has no text that is the same for equal values
     */
    public List<String> names(@Nullable Object target, @Nullable Object[] arguments) {
        String before = "";
        String after = "";
        List<String> elements = null;
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            Object value = valueOf(part, target, arguments);
            Collection<?> several = value instanceof String || value instanceof Number ? null : elementsOf(value);
            if (several == null && elements == null) {
                before = before.isEmpty() ? textOf(part, value) : before.concat(textOf(part, value));
            } else if (several == null) {
                after = after.concat(textOf(part, value));
            } else if (elements == null) {
                elements =
                        several.stream().map(element -> textOf(part, element)).toList();
            } else {
                throw refuse(part, "is a second collection, and only one part may be one");
            }
        }
        return elements == null ? List.of(before) : between(before, elements, after);
    }

    private static List<String> between(String before, List<String> elements, String after) {
        return elements.stream().map(element -> before + element + after).toList();
    }

    private @Nullable Object valueOf(Part part, @Nullable Object target, @Nullable Object[] arguments) {
        try {
            return part.value().of(target, arguments);
        } catch (EvaluationException failure) {
            throw new IllegalArgumentException(describe(part, "failed: " + failure.getSimpleMessage()), failure);
        }
    }

    private static @Nullable Collection<?> elementsOf(@Nullable Object value) {
        if (value instanceof Object[] array) {
            return Arrays.asList(array);
        }
        return value instanceof Collection<?> collection ? collection : null;
    }

    private String textOf(Part part, @Nullable Object value) {
        try {
            return NameText.of(value);
        } catch (IllegalArgumentException refusal) {
            throw refuse(part, String.valueOf(refusal.getMessage()));
        }
    }

    private IllegalArgumentException refuse(Part part, String why) {
        return new IllegalArgumentException(describe(part, why));
    }

    private String describe(Part part, String why) {
        return "In the lock name " + LockNames.quote(text) + ", " + part.source() + " " + why;
    }
}
