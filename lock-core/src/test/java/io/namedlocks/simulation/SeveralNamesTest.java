package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A request's free names go in one write, and a request that waits keeps none that comes later in the order. */
class SeveralNamesTest extends TwoNodes {

    private static final List<String> NAMES =
            IntStream.range(100, 300).mapToObj(i -> "row:" + i).toList();

    @Test
    void freeNamesAreTakenInOneWriteAndReleasedInOne() {
        world.await(ask(a.locks.request(NAMES))).closeAsync();
        world.pass(10);
        assertThat(a.link.writes).extracting(List::size).containsExactly(200, 200);
    }

    @Test
    void theNamesAfterATakenOneAreGivenBackAndTakenLaterInFewWrites() {
        HeldLock other = world.await(ask(b.locks.request("row:150")));
        var all = ask(a.locks.request(NAMES));
        world.pass(20);
        assertThat(NAMES)
                .filteredOn(name -> !world.entries(name).isEmpty())
                .containsExactlyElementsOf(NAMES.subList(0, 51));

        a.link.writes.clear();
        other.closeAsync();

        assertThat(world.await(all).isHeld()).isTrue();
        assertThat(NAMES).allMatch(name -> world.entries(name).size() == 1);
        assertThat(a.link.writes).hasSizeLessThan(10);
    }

    @Test
    void aSkippedRequestHasGivenBackAllByThen() {
        world.await(ask(b.locks.request("row:150")));

        assertThat(world.await(a.locks.request(NAMES).acquireIfAvailableAsync()))
                .isEmpty();

        assertThat(world.records()).hasSize(1);
    }
}
