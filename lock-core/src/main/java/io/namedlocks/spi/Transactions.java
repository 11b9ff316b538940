package io.namedlocks.spi;

import java.util.List;

/**
 * A caller's transactions. The open ones keep its locks until they end, and lend it those that they keep already. Asking
 * for a lock that a suspended one keeps is a deadlock.
 */
public record Transactions(List<TransactionLocks> open, List<TransactionLocks> suspended) {
    /** No transaction. */
    public static final Transactions NONE = new Transactions(List.of(), List.of());
}
