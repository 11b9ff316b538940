package io.namedlocks.store;

import static io.namedlocks.test.StoreNode.get;
import static io.namedlocks.test.StoreNode.put;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.store.WriteReply.Outcome;
import io.namedlocks.store.WriteReply.Result;
import io.namedlocks.test.LockStoreContract;
import io.namedlocks.test.StoreNode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Adds to a {@link LockStoreContract} what a store with a stored format promises. */
public interface UnknownFormatContract {
    StoreNode node();

    /** Replaces what a key holds, which is one entry, with something that a later version might have stored. */
    void makeUnreadable(String key) throws Exception;

    @Test
    default void anUnknownFormatIsRefusedAndNeitherOverwrittenNorSwept() throws Exception {
        StoreNode a = node();
        StoreNode b = node();
        b.apply(put("k", b.entry("1")));
        makeUnreadable("k");
        get(b.store.leave(b.id()));

        WriteReply reply = a.write(put("k", a.entry("2")), put("j", a.entry("3")));
        a.sweep();

        assertThat(reply.results().get(0)).isEqualTo(new Result(Outcome.REFUSED, StoreRecord.unreadable("k")));
        assertThat(reply.results().get(1).outcome()).isEqualTo(Outcome.APPLIED);
        assertThat(a.edit(new Edit("k", StoreRecord.ABSENT, List.of(), List.of(a.entry("2")), List.of()))
                        .outcome())
                .isEqualTo(Outcome.REFUSED);
        assertThat(a.read("k")).isEqualTo(StoreRecord.unreadable("k"));
    }
}
