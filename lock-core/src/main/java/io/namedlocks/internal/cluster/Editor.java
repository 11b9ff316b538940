package io.namedlocks.internal.cluster;

import io.namedlocks.store.Edit;
import io.namedlocks.store.WriteReply;
import org.jspecify.annotations.Nullable;

/** Has changes to write for one key. The {@link Writer} calls it under the {@link Node}'s monitor. */
interface Editor {
    String key();

    /** The edit to send now, or null if there is nothing left to write. */
    @Nullable
    Edit nextEdit(Session session);

    /** Whether that edit left out changes that may go on lingering. */
    default boolean holdsBack() {
        return false;
    }

    /** The next edit must not hold anything back. */
    default void endLinger() {}

    /** The store has applied or refused that edit. No earlier write of this node can still be applied. */
    void answered(WriteReply.Result result);

    /** Whether that edit had no room for all the changes that there were. */
    default boolean wasFull() {
        return false;
    }

    /** That edit was not answered, and may or may not be applied. The writer will ask for another. */
    default void failed() {}
}
