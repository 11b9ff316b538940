package io.namedlocks.internal.cluster;

import io.namedlocks.store.Edit;
import io.namedlocks.store.WriteReply;
import org.jspecify.annotations.Nullable;

/** Something that has news for one key. The {@link Writer} calls it under the {@link Node}'s monitor. */
interface Editor {
    String key();

    /** The edit to send now, or null if there is nothing left to say. */
    @Nullable
    Edit nextEdit(Session session);

    /** The store has applied or refused that edit. No earlier write of this node can land any more. */
    void answered(WriteReply.Result result);

    /** That edit was not answered, and may or may not land. The writer will ask for another. */
    void doubted();
}
