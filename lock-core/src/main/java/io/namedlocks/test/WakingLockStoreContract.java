package io.namedlocks.test;

import static io.namedlocks.test.StoreNode.get;
import static io.namedlocks.test.StoreNode.put;
import static io.namedlocks.test.StoreNode.remove;
import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.StoreRecord;
import io.namedlocks.test.StoreNode.Wake;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The contract of a store that delivers wake-ups. */
public abstract class WakingLockStoreContract extends LockStoreContract {
    private static final String MARKER = "marker";

    @Test
    void aRemovalWakesTheFirstEntrysNodeWithTheRecordAndNobodyElse() {
        StoreNode b = listener();
        StoreNode c = listener();
        a.apply(put("k\0 😀", a.entry("1"), b.entry("2"), c.together("3")));

        StoreRecord record = a.apply(remove("k\0 😀", "1"));

        assertThat(wakesOf(b)).containsExactly(new Wake("k\0 😀", record));
        assertThat(wakesOf(c)).isEmpty();
    }

    @Test
    void entriesThatGoTogetherAreWokenTogetherButNeverTheWriter() {
        StoreNode writer = listener();
        StoreNode b = listener();
        StoreNode c = listener();
        StoreNode behind = listener();
        a.apply(put(
                "k",
                a.entry("1"),
                writer.together("2"),
                b.together("3"),
                c.together("4"),
                a.entry("5"),
                behind.together("6")));

        writer.apply(remove("k", "1"));

        assertThat(wakesOf(b)).extracting(Wake::key).containsExactly("k");
        assertThat(wakesOf(c)).extracting(Wake::key).containsExactly("k");
        assertThat(wakesOf(writer)).isEmpty();
        assertThat(wakesOf(behind)).isEmpty();
    }

    @Test
    void aSweepWakesTheSuccessorEvenOnTheSweepingNode() {
        StoreNode b = listener();
        StoreNode gone = node();
        a.apply(put("k", gone.entry("1"), b.entry("2")));
        get(gone.store.leave(gone.id()));

        b.sweep();

        assertThat(wakesOf(b)).containsExactly(new Wake("k", a.read("k")));
    }

    @Test
    void aLargeRecordStillWakes() {
        StoreNode b = listener();
        a.apply(put("k", a.entry("1"), new Entry("2", b.id(), 0, false, Entry.NEVER, "x".repeat(200_000))));

        a.apply(remove("k", "1"));

        assertThat(wakesOf(b)).extracting(Wake::key).containsExactly("k");
    }

    @Test
    void wakeUpsFollowANodeToItsNewIdAndThroughAReconnect() {
        StoreNode b = listener();
        b.join();
        b.store.reconnect();
        soon().ignoreExceptions().until(() -> b.renew().renewed() && b.store.deliversWakeUps());

        soon().until(() -> {
            a.apply(put("k", a.entry("1"), b.entry("2")));
            a.apply(remove("k", "1"));
            a.apply(remove("k", "2"));
            return !b.wakes.isEmpty();
        });

        assertThat(b.wakes).extracting(Wake::key).containsOnly("k");
    }

    private StoreNode listener() {
        StoreNode node = node();
        soon().until(node.store::deliversWakeUps);
        return node;
    }

    /** Alerts the node, which wakes it, and returns the wake-ups that came before that one. */
    private List<Wake> wakesOf(StoreNode node) {
        a.apply(new Edit(MARKER, Edit.ANY_VERSION, List.of(), List.of(a.entry(node.id())), List.of(node.id())));
        soon().until(() -> node.wakes.stream().anyMatch(wake -> wake.key().equals(MARKER)));
        return node.wakes.stream().filter(wake -> !wake.key().equals(MARKER)).toList();
    }
}
