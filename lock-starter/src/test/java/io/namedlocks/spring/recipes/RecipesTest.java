package io.namedlocks.spring.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.BDDMockito.given;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;

import io.namedlocks.HeldLock;
import io.namedlocks.spring.recipes.AccessTokens.Token;
import io.namedlocks.spring.test.AutoConfigureNamedLocks;
import io.namedlocks.test.LockCluster;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.dao.EmptyResultDataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.junit.jupiter.web.SpringJUnitWebConfig;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.web.context.WebApplicationContext;
import org.springframework.web.servlet.config.annotation.EnableWebMvc;

@SpringJUnitWebConfig
@AutoConfigureNamedLocks
@ImportAutoConfiguration({
    DataSourceAutoConfiguration.class,
    DataSourceTransactionManagerAutoConfiguration.class,
    JdbcTemplateAutoConfiguration.class,
    TransactionAutoConfiguration.class
})
@Timeout(120)
class RecipesTest {
    @Configuration
    @EnableResilientMethods
    @EnableWebMvc
    @Import({Accounts.class, Fees.class, Invoices.class, PaymentController.class})
    static class Application {}

    @Autowired
    LockCluster cluster;

    @Autowired
    JdbcTemplate jdbc;

    @Autowired
    Accounts accounts;

    @Autowired
    Fees fees;

    @Autowired
    Invoices invoices;

    @MockitoBean
    Invoices.Payments payments;

    @BeforeEach
    void createTables() {
        jdbc.execute("""
                DROP ALL OBJECTS;
                CREATE TABLE account (id BIGINT PRIMARY KEY, cents BIGINT NOT NULL);
                INSERT INTO account SELECT x, 1000 FROM SYSTEM_RANGE(1, 200);
                CREATE TABLE invoice (id BIGINT PRIMARY KEY, receipt VARCHAR(64), fence BIGINT NOT NULL DEFAULT 0);
                INSERT INTO invoice (id) VALUES (7)""");
    }

    @Test
    void transfersInOppositeDirectionsNeitherDeadlockNorLoseMoney() {
        start(4, thread -> {
                    for (int i = 0; i < 25; i++) {
                        accounts.transfer(1 + thread % 2, 2 - thread % 2, 1 + thread % 2);
                    }
                })
                .join();
        assertThat(List.of(accounts.balance(1), accounts.balance(2))).containsExactly(1050L, 950L);
    }

    @Test
    void aTransferToTheSameAccountOrBeyondTheBalanceChangesNothing() {
        accounts.transfer(1, 1, 10);
        assertThatThrownBy(() -> accounts.transfer(1, 2, 1001)).hasMessageContaining("can't pay");
        assertThat(accounts.balance(1)).isEqualTo(1000);
    }

    @Test
    void nodesThatAllSawAStaleTokenRefreshItOnceAndAFreshOneNeedsNoLock() {
        Map<String, Token> saved = new ConcurrentHashMap<>(Map.of("ann", new Token("old", Instant.EPOCH)));
        AtomicInteger refreshes = new AtomicInteger();
        IntConsumer askOnNode = node -> {
            AccessTokens tokens = new AccessTokens(
                    cluster.node("node" + node),
                    saved,
                    old -> new Token("new" + refreshes.incrementAndGet(), Instant.MAX));
            assertThat(tokens.tokenFor("ann").value()).isEqualTo("new1");
        };
        HeldLock blocker = cluster.holdElsewhere("token:ann");
        CompletableFuture<Void> callers = start(3, askOnNode);
        cluster.awaitWaiters("token:ann", 3);
        blocker.close();
        callers.join();
        cluster.storeDown();
        askOnNode.accept(0);
        assertThat(refreshes).hasValue(1);
    }

    @Test
    void aBatchTouchesNothingUntilItHasEveryName() {
        Set<Long> all = LongStream.rangeClosed(1, 200).boxed().collect(Collectors.toSet());
        HeldLock busy = cluster.holdElsewhere("account:99");
        CompletableFuture<Void> batches = start(2, thread -> fees.charge(all, 5));
        cluster.awaitWaiters("account:99", 1);
        assertThat(total()).isEqualTo(200_000);
        busy.close();
        batches.join();
        assertThat(total()).isEqualTo(198_000);
    }

    @Test
    void aBatchThatFailsRollsBackAndKeepsNoName() {
        assertThatThrownBy(() -> fees.charge(Set.of(1L, 2L, 999L), 5))
                .isInstanceOf(EmptyResultDataAccessException.class);
        assertThat(total()).isEqualTo(200_000);
        assertThat(cluster.node(AutoConfigureNamedLocks.NODE).query().held()).isEmpty();
    }

    @Test
    void aRetryAfterALossDoesNotChargeAgain() {
        given(payments.charge("invoice-7")).willAnswer(call -> {
            cluster.lose("invoice:7");
            return "receipt";
        });
        invoices.collect(7);
        verify(payments).charge("invoice-7");
        assertThat(receipt()).isEqualTo("receipt");
    }

    @Test
    void aHolderThatWasOvertakenCannotOverwriteItsSuccessor() {
        given(payments.charge("invoice-7"))
                .willAnswer(call -> {
                    cluster.lose("invoice:7");
                    start(1, thread -> invoices.collect(7)).join();
                    return "stale";
                })
                .willReturn("successor's");
        invoices.collect(7);
        verify(payments, times(2)).charge("invoice-7");
        assertThat(receipt()).isEqualTo("successor's");
    }

    @Test
    void aDuplicateSubmitIsRefusedWhileTheFirstRunsAndGetsItsReceiptAfterwards(WebApplicationContext context) {
        MockMvcTester web = MockMvcTester.from(context);
        given(payments.charge("invoice-7")).willAnswer(call -> {
            start(1, thread -> assertThat(web.post().uri("/invoices/7/payment")).hasStatus(409))
                    .join();
            return "receipt";
        });
        assertThat(web.post().uri("/invoices/7/payment")).hasStatusOk().hasBodyTextEqualTo("receipt");
        assertThat(web.post().uri("/invoices/7/payment")).hasStatusOk().hasBodyTextEqualTo("receipt");
        verify(payments).charge("invoice-7");
    }

    private long total() {
        return jdbc.queryForObject("SELECT SUM(cents) FROM account", Long.class);
    }

    private String receipt() {
        return jdbc.queryForObject("SELECT receipt FROM invoice", String.class);
    }

    private static CompletableFuture<Void> start(int threads, IntConsumer work) {
        return CompletableFuture.allOf(IntStream.range(0, threads)
                .mapToObj(i -> CompletableFuture.runAsync(() -> work.accept(i), task -> new Thread(task).start()))
                .toArray(CompletableFuture[]::new));
    }
}
