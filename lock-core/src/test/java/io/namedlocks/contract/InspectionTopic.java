package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.onThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.namedlocks.HeldLock;
import io.namedlocks.LockInfo;
import io.namedlocks.LockMode;
import io.namedlocks.LockSnapshot;
import io.namedlocks.NamedLockRegistry;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a query shows. */
abstract class InspectionTopic extends Topic {

    @Test
    void showsTheHoldersAndWaitersOfEveryNode() {
        String owner = "Zo\u00eb's \"job\" 😀, run.1";
        Instant start = Instant.now();
        HeldLock holder = done(onThread("the-thread", a().request(NAME).shared()::acquire));
        var writer = queue(b().request(NAME).owner(owner));
        var reader = queue(a().request(NAME).shared().owner("reader"));

        for (NamedLockRegistry node : List.of(a(), b())) {
            LockSnapshot snapshot = node.query();
            assertThat(snapshot.held())
                    .extracting(LockInfo::name, LockInfo::mode, LockInfo::node, LockInfo::owner, LockInfo::token)
                    .containsExactly(tuple(NAME, LockMode.SHARED, nodes.nameOf("a"), "the-thread", holder.token()));
            assertThat(snapshot.held().get(0).since())
                    .isBetween(start.minusSeconds(1), Instant.now().plusSeconds(1));
            assertThat(snapshot.pending())
                    .extracting(LockInfo::mode, LockInfo::node, LockInfo::owner, LockInfo::token)
                    .containsExactly(
                            tuple(LockMode.EXCLUSIVE, nodes.nameOf("b"), owner, 0L),
                            tuple(LockMode.SHARED, nodes.nameOf("a"), "reader", 0L));
            assertThat(node.query("other")).isEqualTo(new LockSnapshot(List.of(), List.of()));
        }
        holder.close();
        done(writer).close();
        done(reader).close();
        nodes.settle();
        assertThat(b().query()).isEqualTo(new LockSnapshot(List.of(), List.of()));
    }

    @Test
    void showsManyNamesInOrder() {
        List<String> names =
                IntStream.range(1000, 1600).mapToObj(index -> "row:" + index).toList();
        var holders =
                names.stream().map(name -> a().request(name).acquireAsync()).toList();
        holders.forEach(Waits::done);
        assertThat(b().query("row:").held()).extracting(LockInfo::name).isEqualTo(names);
        holders.forEach(holder -> done(holder).closeAsync());
    }

    @Test
    void takesAnyTextAsAnOwner() {
        for (String owner : List.of("", "\ud83d", "x".repeat(2_000_000))) {
            try (HeldLock lock = hold(a().request(NAME).owner(owner))) {
                assertThat(b().query().held()).extracting(LockInfo::token).containsExactly(lock.token());
            }
        }
    }
}
