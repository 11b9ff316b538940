package io.namedlocks.spring.permits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.anyString;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import io.namedlocks.HeldLock;
import io.namedlocks.LockRequest;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.test.AutoConfigureNamedLocks;
import io.namedlocks.test.LockCluster;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

@SpringJUnitConfig(Quotes.class)
@AutoConfigureNamedLocks
@TestPropertySource(properties = "partner.calls=5")
@Timeout(120)
class PermitsTest {
    private static final String NAME = "partner:acme";

    @Autowired
    LockCluster cluster;

    @Autowired
    NamedLockRegistry locks;

    @Autowired
    Quotes quotes;

    @MockitoBean
    Quotes.Partner partner;

    @BeforeEach
    void answerWithTheHolders() {
        when(partner.quote(anyString()))
                .thenAnswer(call -> locks.query().held().stream()
                        .map(info -> info.name() + "/" + info.permits())
                        .collect(Collectors.joining(" ")));
    }

    private List<HeldLock> holdElsewhere(int count) {
        LockRequest request = cluster.node("other").request(NAME).permits(5);
        return Stream.generate(() -> request.acquireAsync().join()).limit(count).toList();
    }

    @Test
    void theSixthCallOfATenantWaitsForAnyOfTheFiveAndOtherTenantsDoNot() {
        List<HeldLock> five = holdElsewhere(5);
        var sixth = CompletableFuture.supplyAsync(() -> quotes.quote("acme"));
        cluster.awaitWaiters(NAME, 1);
        assertThat(quotes.quoteInCode(locks, "globex")).contains("partner:globex/5");
        assertThat(sixth).isNotDone();

        five.get(3).close();
        assertThat(sixth.join().split(" ", -1)).hasSize(5).containsOnly(NAME + "/5");
        five.forEach(HeldLock::close);
    }

    @Test
    void aCallIsRefusedWhileTwentyWaitOnThisNode() {
        List<HeldLock> five = holdElsewhere(5);
        var waiters = Stream.generate(locks.request(NAME).permits(5)::acquireAsync)
                .limit(20)
                .toList();
        cluster.awaitWaiters(NAME, 20);
        assertThatThrownBy(() -> quotes.quote("acme"))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContainingAll(NAME, "20 waiting");
        verifyNoInteractions(partner);
        waiters.forEach(waiter -> waiter.cancel(false));
        five.forEach(HeldLock::close);
    }

    @Test
    void eachOfRepeatedAnnotationsHasItsOwnPermits() {
        assertThat(quotes.quoteOrder("acme", 7)).isEqualTo("order:7/1 partner:acme/5");
    }
}
