package io.namedlocks;

import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of work that runs only if its lock is available: a skip, or the work's result.
 *
 * @param <T> the result, which may be null
 */
public final class Attempt<T extends @Nullable Object> {
    private final boolean skipped;
    private final @Nullable T value;

    private Attempt(boolean skipped, @Nullable T value) {
        this.skipped = skipped;
        this.value = value;
    }

    /** The work ran and gave {@code value}. */
    public static <T extends @Nullable Object> Attempt<T> of(@Nullable T value) {
        return new Attempt<>(false, value);
    }

    /** The work did not run. */
    public static <T extends @Nullable Object> Attempt<T> skip() {
        return new Attempt<>(true, null);
    }

    /** Whether the lock was not available, so that the work did not run. */
    public boolean skipped() {
        return skipped;
    }

    /**
     * The work's result.
     *
     * @throws NoSuchElementException if the work was skipped
     */
    @SuppressWarnings("NullAway") // null only where T admits it
    public T value() {
        if (skipped) {
            throw new NoSuchElementException(
                    "The lock was not available, so there is no result. Check skipped() first.");
        }
        return value;
    }

    /** The work's result, or {@code other} if the work was skipped. */
    public T orElse(T other) {
        return skipped ? other : value();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Attempt<?> that && skipped == that.skipped && Objects.equals(value, that.value);
    }

    @Override
    public int hashCode() {
        return Objects.hash(skipped, value);
    }

    @Override
    public String toString() {
        return skipped ? "Attempt[skipped]" : "Attempt[" + value + "]";
    }
}
