package io.namedlocks.spring.internal.selfcalls;

import io.namedlocks.spring.internal.declared.DeclaredLock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The locks under which a piece of the bean's code runs.
 *
 * @param entry the method that was called from outside
 * @param held the names that the proxy took for the entry
 * @param outlived whether the code is a callback that may run once the entry has returned
 * @param awaited whether the proxy keeps the names until what this code returns has completed
 */
record Caller(Body entry, List<SymbolicName> held, boolean outlived, boolean awaited) {
    static Caller of(Body entry, @Nullable DeclaredLock lock, List<Value> arguments) {
        return lock == null
                ? new Caller(entry, List.of(), false, false)
                : new Caller(
                        entry, namesOf(lock, arguments), false, !lock.returns().isDirect());
    }

    private static List<SymbolicName> namesOf(DeclaredLock lock, List<Value> arguments) {
        return lock.templates().stream()
                .map(template -> SymbolicName.of(template, arguments))
                .toList();
    }

    Caller later() {
        return new Caller(entry, held, true, false);
    }

    /** For a call whose result is, or is not, what the calling code returns. */
    Caller returning(boolean result) {
        return new Caller(entry, held, outlived, awaited && result);
    }

    /** Why a direct call with these arguments might run without its lock, or null if it can't. */
    @Nullable
    String doubtAbout(DeclaredLock callee, List<Value> arguments) {
        if (held.isEmpty()) {
            return "the caller holds no lock";
        } else if (outlived) {
            return "the call is in a callback that may run after the caller's lock is released";
        }
        for (SymbolicName wanted : namesOf(callee, arguments)) {
            List<SymbolicName> same =
                    held.stream().filter(name -> name.includes(wanted)).toList();
            if (same.isEmpty()) {
                return "the caller's lock may have another name";
            } else if (same.stream().noneMatch(name -> name.isAsStrongAs(wanted))) {
                return "the caller's lock is only shared";
            }
        }
        return callee.returns().isDirect() || awaited
                ? null
                : "the work that it starts may go on after the caller's lock is released";
    }
}
