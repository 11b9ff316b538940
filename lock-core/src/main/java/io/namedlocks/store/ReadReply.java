package io.namedlocks.store;

import java.util.List;

/**
 * The answer to a read or a scan.
 *
 * @param now the store's clock, in epoch milliseconds
 * @param records the records; they may show entries that are due to be swept
 */
public record ReadReply(long now, List<StoreRecord> records) {}
