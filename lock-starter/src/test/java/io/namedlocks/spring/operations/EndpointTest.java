package io.namedlocks.spring.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.namedlocks.HeldLock;
import io.namedlocks.Leadership;
import io.namedlocks.LockLostException;
import io.namedlocks.LockMode;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.LockUser;
import io.namedlocks.spring.internal.observe.LockView;
import io.namedlocks.spring.internal.observe.NamedLocksEndpoint;
import io.namedlocks.spring.internal.observe.NamedLocksEndpoint.Page;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.test.LockCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class EndpointTest {
    @AutoClose
    final LockCluster cluster = LockCluster.start();

    @Test
    void listsOtherNodesHoldersAndWaitersInQueueOrder() {
        withEndpoint(endpoint -> {
            HeldLock holder =
                    cluster.node("a").request("order:1").owner("first").acquire();
            cluster.holdElsewhere("stock:1");
            for (String node : List.of("c", "b")) {
                var unused = cluster.node(node).request("order:1").acquireAsync();
                cluster.awaitWaiters("order:1", node.equals("c") ? 1 : 2);
            }
            cluster.advance(Duration.ofSeconds(3));

            assertThat(endpoint.overview("order:", null, null).locks().items())
                    .singleElement()
                    .satisfies(lock -> {
                        assertThat(lock.held())
                                .extracting(LockView.Request::node, LockView.Request::owner, LockView.Request::token)
                                .containsExactly(tuple("a", "first", holder.token()));
                        assertThat(lock.held().get(0).ageMillis()).isGreaterThanOrEqualTo(3_000);
                        assertThat(lock.pending())
                                .extracting(LockView.Request::node)
                                .containsExactly("c", "b");
                    });
        });
    }

    @Test
    void showsPermitsOnlyWhereTheyAreSet() {
        withEndpoint(endpoint -> {
            cluster.node("a").request("partner").permits(5).acquire();
            cluster.holdElsewhere("partner", LockMode.SHARED);
            assertThat(endpoint.overview(null, null, null)
                            .locks()
                            .items()
                            .get(0)
                            .held())
                    .extracting(LockView.Request::mode, LockView.Request::permits)
                    .containsExactly(tuple(LockMode.SHARED, 5), tuple(LockMode.SHARED, null));
        });
    }

    @Test
    void pagesCoverEveryNameOnce() {
        withEndpoint(endpoint -> {
            List<String> names =
                    IntStream.range(10, 30).mapToObj(i -> "order:" + i).toList();
            cluster.node("a").request(names).acquire();
            List<String> seen = new ArrayList<>();
            int pages = 0;
            for (String after = ""; after != null; pages++) {
                Page<LockView> page = endpoint.overview(null, after, 5).locks();
                page.items().forEach(lock -> seen.add(lock.name()));
                after = page.next();
            }
            assertThat(seen).isEqualTo(names);
            assertThat(pages).isEqualTo(4);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void answersQuicklyWithAHundredThousandLocks(boolean sharedStore) {
        (sharedStore ? Watched.node(cluster) : Watched.app()).run(app -> {
            NamedLockRegistry locks = app.getBean(NamedLockRegistry.class);
            List<HeldLock> holds = IntStream.range(100_000, 200_000)
                    .mapToObj(i -> locks.request("order:" + i).waitForever().acquireAsync())
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList();
            NamedLocksEndpoint endpoint = app.getBean(NamedLocksEndpoint.class);
            long quickest = Long.MAX_VALUE;
            for (int i = 0; i < 5; i++) {
                long start = System.nanoTime();
                assertThat(endpoint.overview(null, "order:150000", null).locks().next())
                        .isEqualTo("order:150100");
                quickest = Math.min(quickest, System.nanoTime() - start);
            }
            System.out.println("The overview of 100,000 locks took " + Duration.ofNanos(quickest));
            assertThat(Duration.ofNanos(quickest)).isLessThan(Duration.ofMillis(500));
            holds.forEach(HeldLock::closeAsync);
        });
    }

    @Test
    void anEvictionNeedsThePresentTokenIsLoggedAndReachesTheHolder(CapturedOutput log) {
        withEndpoint(endpoint -> {
            HeldLock earlier = cluster.holdElsewhere("order:1");
            earlier.close();
            HeldLock holder = cluster.holdElsewhere("order:1");

            assertThat(evict(endpoint, "locks", "order:1", earlier.token())).isFalse();
            assertThat(holder.isHeld()).isTrue();
            assertThat(evict(endpoint, "locks", "order:1", holder.token())).isTrue();
            assertThat(holder.lost()
                            .toCompletableFuture()
                            .get(30, TimeUnit.SECONDS)
                            .reason())
                    .isEqualTo(LockLostException.Reason.EVICTED);
            assertThat(log.getAll()).containsPattern("token " + holder.token() + " from 'order:1'.*: done");
        });
    }

    @Test
    void listsLeadersAndDocumentsApartFromLocksAndEndsATerm() {
        withEndpoint(endpoint -> {
            Leadership leader = cluster.node("a").elect("mail", (leadership, term) -> {});
            Apps.eventually(leader::isLeader);
            cluster.node("a").documents().lock("contract:7", LockUser.of("alice"));

            NamedLocksEndpoint.Overview all = endpoint.overview(null, null, null);
            assertThat(all.locks().items()).isEmpty();
            assertThat(endpoint.overview("-", null, null).locks().items()).isEmpty();
            assertThat(all.documents().items())
                    .extracting(DocumentLock::lockedBy)
                    .containsExactly("alice");
            assertThat(all.leaders().items()).extracting(LockView::name).containsExactly("mail");

            long term = all.leaders().items().get(0).held().get(0).token();
            assertThat(evict(endpoint, "leaders", "mail", term)).isTrue();
            Apps.eventually(() -> leader.term() > term);
        });
    }

    @Test
    void anOutageIsAnErrorAndNeverAnEmptyList() {
        withEndpoint(endpoint -> {
            cluster.storeDown();
            NamedLocksEndpoint.Overview all = endpoint.overview(null, null, null);
            assertThat(List.of(all.locks(), all.rounds(), all.leaders(), all.documents()))
                    .allMatch(page -> page.items() == null && page.error() != null);
            assertThat(all.checks()).isNotNull();
        });
    }

    @Test
    void badParametersAreRefused() {
        withEndpoint(endpoint -> {
            assertThatThrownBy(() -> endpoint.overview(null, null, 1_001))
                    .isInstanceOf(InvalidEndpointRequestException.class)
                    .hasMessageContaining("limit must be from 1 to 1000");
            assertThatThrownBy(() -> evict(endpoint, "locks", "-leader:mail", 1))
                    .isInstanceOf(InvalidEndpointRequestException.class)
                    .hasMessageContaining("reserved");
            assertThat(endpoint.part("nothing", null, null, null)).isNull();
        });
    }

    private static boolean evict(NamedLocksEndpoint endpoint, String part, String name, long token) {
        return endpoint.evict(SecurityContext.NONE, part, name, token).evicted();
    }

    private void withEndpoint(ThrowingConsumer<NamedLocksEndpoint> test) {
        Watched.node(cluster).run(app -> test.accept(app.getBean(NamedLocksEndpoint.class)));
    }
}
