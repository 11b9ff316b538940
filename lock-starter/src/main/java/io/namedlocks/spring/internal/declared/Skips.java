package io.namedlocks.spring.internal.declared;

import io.namedlocks.Attempt;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The results that can say that a call was skipped. */
public final class Skips {
    private static final Map<Class<?>, Object> EMPTY = Map.of(
            Optional.class, Optional.empty(),
            OptionalInt.class, OptionalInt.empty(),
            OptionalLong.class, OptionalLong.empty(),
            OptionalDouble.class, OptionalDouble.empty(),
            Attempt.class, Attempt.skip());

    private Skips() {}

    /** Whether the type has a value for a skip. */
    public static boolean fit(Class<?> type) {
        return type == void.class || type == Void.class || EMPTY.containsKey(type);
    }

    /** That value, for a type that has one. */
    public static @Nullable Object resultOf(Class<?> type) {
        return EMPTY.get(type);
    }
}
