package io.namedlocks.store;

import java.util.List;

/**
 * The answer to {@link LockStore#write}.
 *
 * @param status whether the write was taken
 * @param results one for each edit, in order, if the write was taken; else none
 */
public record WriteReply(Status status, List<Result> results) {
    /** What became of a whole write. */
    public enum Status {
        /** Each edit has its result. */
        TAKEN,
        /** The store has seen this number or a higher one. This call changed nothing; an earlier copy of it may have. */
        OLD_NUMBER,
        /** The node has no lease. Nothing was changed. */
        NO_LEASE
    }

    /** What became of one edit. */
    public enum Outcome {
        /** The edit was made. */
        APPLIED,
        /** The version was not the expected one, or the record is not readable. Nothing was changed. */
        REFUSED,
        /** The key can't be edited just now. Nothing was changed, and the result's record means nothing. */
        BUSY
    }

    /**
     * The result of one edit.
     *
     * @param outcome what became of the edit
     * @param record the record as the edit left it
     */
    public record Result(Outcome outcome, StoreRecord record) {}

    /** The reply to a write that was not taken. */
    public static WriteReply refused(Status status) {
        return new WriteReply(status, List.of());
    }
}
