package io.namedlocks.spring.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.namedlocks.DeadlockException;
import io.namedlocks.HeldLock;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.StaleSnapshotException;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.LockUser;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.testservers.MariaDbServer;
import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.SqlServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** 24 clients send 240 credits for one account, over HTTP, to an application on a real database. */
@ParameterizedClass
@ValueSource(strings = {"PostgreSQL", "MariaDB"})
@Timeout(120)
class OrdinaryCallersTest {

    private static final int CLIENTS = 24;
    private static final int CALLS = 240;
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static ConfigurableApplicationContext bank;

    @Parameter
    String database;

    private final Bank.Accounts accounts = bank.getBean(Bank.Accounts.class);
    private final Bank.Teller teller = bank.getBean(Bank.Teller.class);
    private final NamedLockRegistry locks = bank.getBean(NamedLockRegistry.class);
    private final JdbcTemplate jdbc = new JdbcTemplate(bank.getBean(DataSource.class));

    @BeforeParameterizedClassInvocation
    static void start(String database) {
        SqlServer server = database.equals("MariaDB") ? MariaDbServer.shared() : PostgresServer.shared();
        bank = new SpringApplicationBuilder(Bank.class)
                .web(WebApplicationType.SERVLET)
                .run(
                        "--server.port=0",
                        "--server.address=127.0.0.1",
                        "--named-locks.store=memory",
                        "--spring.datasource.hikari.pool-name=bank",
                        "--spring.datasource.url=" + server.jdbcUrl(server.createDatabase()),
                        "--spring.datasource.username=" + server.user());
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        bank.close();
    }

    @BeforeEach
    void twoEmptyAccounts() {
        jdbc.update("delete from Account");
        jdbc.update("insert into Account (id, balance) values (1, 0), (2, 0)");
    }

    @AfterEach
    void leavesNothingHeld() {
        Apps.awaitIdle(locks);
    }

    /** Returns the failures. */
    private List<String> send(IntFunction<String> wayOfClient) throws InterruptedException {
        List<String> failures = new CopyOnWriteArrayList<>();
        String address = "http://127.0.0.1:" + bank.getEnvironment().getProperty("local.server.port") + "/";
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        clients.invokeAll(IntStream.range(0, CLIENTS)
                .<Callable<Object>>mapToObj(client -> () -> {
                    HttpRequest request = HttpRequest.newBuilder(URI.create(address + wayOfClient.apply(client)))
                            .POST(HttpRequest.BodyPublishers.noBody())
                            .build();
                    for (int i = 0; i < CALLS / CLIENTS; i++) {
                        HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
                        if (response.statusCode() != 200) {
                            failures.add(response.body());
                        }
                    }
                    return client;
                })
                .toList());
        clients.shutdown();
        assertThat(accounts.balance(1)).isEqualTo(CALLS - failures.size());
        return failures;
    }

    @Test
    void aTransactionThatHasLoadedTheEntityLosesNoUpdate() throws InterruptedException {
        assertThat(send(client -> "read-committed")).isEmpty();
    }

    @Test
    void aTransactionWithASnapshotIsRefusedEveryTime() throws InterruptedException {
        assertThat(send(client -> "repeatable-read"))
                .hasSize(CALLS)
                .allSatisfy(failure -> assertThat(failure)
                        .contains(
                                "StaleSnapshotException",
                                "account:1",
                                database,
                                "before the transaction",
                                "READ COMMITTED",
                                "staleReadsOk"));
    }

    @Test
    void waitersInAViewGiveTheirConnectionsBack() throws InterruptedException {
        assertThat(send(client -> client % 6 == 0 ? "direct" : "in-view")).isEmpty();
    }

    @Test
    void waitersInTransactionsDoNotStarveTheHolder() throws InterruptedException {
        List<String> failures = send(client -> client % 6 == 0 ? "direct" : "read-committed");

        System.out.println(database + ": " + failures.size() + " of " + CALLS + " calls failed");
        assertThat(failures)
                .hasSizeLessThan(CALLS / 4)
                .allSatisfy(failure -> assertThat(failure).contains("DeadlockException", "'bank'"));
    }

    @Test
    void oneWaiterFailsWhenWaitersHaveTheWholePool() {
        ExecutorService threads = Executors.newCachedThreadPool();
        CyclicBarrier connected = new CyclicBarrier(10);
        List<CompletableFuture<Void>> waiters = locks.request("account:1").call(lock -> {
            List<CompletableFuture<Void>> all = Stream.generate(() -> CompletableFuture.runAsync(
                            () -> teller.readCommitted(() -> {
                                assertDoesNotThrow(() -> connected.await());
                                accounts.credit(1);
                            }),
                            threads))
                    .limit(10)
                    .toList();
            Apps.awaitWaiters(locks, 10);
            accounts.credit(1);
            return all;
        });

        assertThat(waiters.stream()
                        .map(waiter -> waiter.handle((done, failure) -> failure).join())
                        .filter(Objects::nonNull))
                .singleElement()
                .satisfies(failure -> assertThat(failure)
                        .cause()
                        .isInstanceOf(DeadlockException.class)
                        .hasMessageContainingAll("'bank'", "account:1"));
        assertThat(accounts.balance(1)).isEqualTo(10);
        threads.shutdown();
    }

    @Test
    void theDefaultIsolationDecidesForAReadOfAnyRowByAnyMeans() {
        ThrowableAssert.ThrowingCallable call = () -> teller.byDefault(() -> {
            jdbc.queryForObject("select balance from Account where id = 2", Long.class);
            accounts.credit(1);
        });
        if (database.equals("MariaDB")) {
            assertThatThrownBy(call).isInstanceOf(StaleSnapshotException.class);
        } else {
            assertThatCode(call).doesNotThrowAnyException();
        }
    }

    @Test
    void aSnapshotThatIsNotOlderThanTheLockPasses() {
        teller.repeatableRead(() -> {
            accounts.credit(1);
            accounts.credit(1);
            accounts.print();
            accounts.creditApart(2);
            assertThatThrownBy(() -> locks.request("printer").run(lock -> {}))
                    .isInstanceOf(StaleSnapshotException.class);
        });
        locks.request("account:1")
                .run(lock -> teller.repeatableRead(() -> {
                    accounts.balance(1);
                    accounts.credit(1);
                }));
        assertThat(List.of(accounts.balance(1), accounts.balance(2))).containsExactly(3L, 1L);
    }

    @Test
    void aDocumentsSaveIsRefusedToo() {
        LockUser alice = LockUser.of("alice");
        DocumentLocks documents = locks.documents();
        documents.lock("contract", alice);
        teller.repeatableRead(() -> {
            accounts.balance(2);
            assertThatThrownBy(() -> documents.write("contract", alice, lock -> 1))
                    .isInstanceOf(StaleSnapshotException.class);
            documents.unlock("contract", alice);
        });
    }

    @Test
    void aTimeOutInATransactionTellsOfRowLocks() {
        try (HeldLock other = Apps.occupy(locks, "account:1")) {
            assertThatThrownBy(() -> teller.byDefault(() -> locks.request("account:1")
                            .timeout(Duration.ofMillis(1))
                            .run(lock -> {})))
                    .isInstanceOf(LockTimeoutException.class)
                    .hasMessageContaining("a row that this transaction has locked");
        }
    }
}
