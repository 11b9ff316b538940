package io.namedlocks.spring.internal.declared;

import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Currency;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Turns a value into part of a lock's name, so that equal values give one name on every node, or refuses it. A class's own
 * {@code toString} is trusted only if all that it could show is fixed, and is trusted in turn.
 */
final class NameText {

    private static final List<Class<?>> STABLE = List.of(
            CharSequence.class,
            Long.class,
            Integer.class,
            Short.class,
            Byte.class,
            BigInteger.class,
            Character.class,
            Boolean.class,
            UUID.class,
            Enum.class,
            Locale.class,
            Currency.class,
            Charset.class,
            Path.class,
            File.class,
            Class.class);
    private static final int MAX_DEPTH = 16;

    /** {@code fields} are those whose values must be looked at. */
    private record Verdict(@Nullable String objection, List<Field> fields, boolean inline) {
        static final Verdict STABLE = new Verdict(null, List.of(), false);
    }

    private static final ClassValue<Verdict> VERDICTS = new ClassValue<>() {
        @Override
        protected Verdict computeValue(Class<?> type) {
            return judge(type);
        }
    };

    private NameText() {}

    /** The text. Throws an {@link IllegalArgumentException} whose message follows the part's source. */
    static String of(@Nullable Object value) {
        if (value instanceof String string) {
            return string;
        } else if (value instanceof Long || value instanceof Integer) {
            return value.toString();
        } else if (value == null) {
            throw new IllegalArgumentException("is null or has a null element");
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        } else if (value instanceof Optional<?> optional) {
            return of(optional.orElseThrow(() -> new IllegalArgumentException("is an empty Optional")));
        } else if (value instanceof BigDecimal number) {
            Assert.isTrue(
                    number.scale() == 0,
                    "is a decimal, and 1.0 and 1.00 would not share a lock. Use a whole number, or write #{#amount.stripTrailingZeros().toPlainString()}");
            return number.toString();
        } else if (value.getClass().isArray() || value instanceof Collection) {
            throw new IllegalArgumentException(
                    "is or contains a " + value.getClass().getSimpleName()
                            + ", which has no text of its own. Use a flat collection for several names, or encode it as a string");
        } else if (VERDICTS.get(value.getClass()).inline()) {
            return of(read(fieldsOf(value.getClass()).get(0), value)); // As an argument, it comes without its box.
        }
        String objection = objectionTo(value, 0);
        if (objection != null) {
            throw new IllegalArgumentException(refusal(objection));
        }
        return Optional.ofNullable(value.toString())
                .orElseThrow(() -> new IllegalArgumentException("has null as its text"));
    }

    /** Why no value of a parameter's type can be part of a name, or null if some may. */
    static @Nullable String refusalOf(Class<?> declared) {
        Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(declared);
        if (type.isArray() && !type.getComponentType().isPrimitive()) {
            return refusalOf(type.getComponentType());
        }
        boolean undecided = (type.isInterface() && !Map.class.isAssignableFrom(type))
                || Collection.class.isAssignableFrom(type)
                || List.of(Object.class, Number.class, Optional.class, BigDecimal.class)
                        .contains(type);
        String objection = undecided ? null : VERDICTS.get(type).objection();
        return objection == null ? null : refusal(objection);
    }

    private static String refusal(String objection) {
        return "is " + objection
                + ", so equal values might not share a lock. Use its id, or else a text that you know to be the same for"
                + " equal values, as in #{#key.toString()}";
    }

    @SuppressWarnings("ReferenceEquality") // the one verdict on classes that need no look at all
    private static @Nullable String objectionTo(@Nullable Object value, int depth) {
        Verdict verdict = value == null ? Verdict.STABLE : VERDICTS.get(value.getClass());
        if (value == null || verdict == Verdict.STABLE) {
            return null;
        } else if (depth > MAX_DEPTH) {
            return "values that are nested more than " + MAX_DEPTH + " deep";
        }
        Stream<?> parts;
        if (value instanceof Optional<?> optional) {
            parts = optional.stream();
        } else if (value instanceof List<?> list) {
            parts = list.stream();
        } else if (!value.getClass().isRecord()
                && !value.getClass().isArray()
                && isIdentity(value, String.valueOf(value))) {
            return "a " + value.getClass().getName() + ", which has no toString() of its own";
        } else if (verdict.objection() != null || verdict.fields().isEmpty()) {
            return verdict.objection();
        } else {
            parts = verdict.fields().stream().map(field -> read(field, value));
        }
        return parts.map(part -> objectionTo(part, depth + 1))
                .filter(Objects::nonNull)
                .findFirst()
                .map(inner -> "a " + value.getClass().getSimpleName() + " that holds " + inner)
                .orElse(null);
    }

    private static Verdict judge(Class<?> type) {
        String name = "a " + type.getSimpleName();
        if (isStable(type)) {
            return Verdict.STABLE;
        } else if (Map.class.isAssignableFrom(type) || Collection.class.isAssignableFrom(type)) {
            return new Verdict(name + ", whose text depends on its order", List.of(), false);
        } else if (type.isArray()) {
            return new Verdict(name + ", which has no text of its own", List.of(), false);
        } else if (type.getName().startsWith("java.")) {
            return new Verdict(
                    name + ", whose text can differ with its precision, its form or the node's settings",
                    List.of(),
                    false);
        }
        List<Field> fields = fieldsOf(type);
        return new Verdict(
                fields.stream()
                        .filter(field -> !Modifier.isFinal(field.getModifiers()))
                        .findFirst()
                        .map(field -> name + ", whose field " + field.getName() + " can change")
                        .orElse(null),
                fields.stream()
                        .filter(field -> !isStable(ClassUtils.resolvePrimitiveIfNecessary(field.getType())))
                        .toList(),
                KotlinDetector.isInlineClass(type));
    }

    private static boolean isStable(Class<?> type) {
        return type.getName().startsWith("java.time.")
                || STABLE.stream().anyMatch(stable -> stable.isAssignableFrom(type));
    }

    private static List<Field> fieldsOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        ReflectionUtils.doWithFields(
                type,
                fields::add,
                field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0 && !field.isSynthetic());
        return fields;
    }

    private static @Nullable Object read(Field field, Object owner) {
        ReflectionUtils.makeAccessible(field);
        return ReflectionUtils.getField(field, owner);
    }

    /** Goes by the text, because the proxy of an entity has a {@code toString} that only passes on {@code Object}'s. */
    private static boolean isIdentity(Object value, String shown) {
        int at = shown.lastIndexOf('@');
        if (at < 0 || !shown.chars().skip(at + 1L).allMatch(HexFormat::isHexDigit)) {
            return false;
        }
        for (Class<?> type = value.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().length() == at && shown.startsWith(type.getName())) {
                return true;
            }
        }
        return false;
    }
}
