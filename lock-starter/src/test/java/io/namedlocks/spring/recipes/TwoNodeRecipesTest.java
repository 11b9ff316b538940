package io.namedlocks.spring.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.recipes.Exports.Tenant;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.test.LockCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.ApplicationContext;

/** The recipes whose point is what two applications do together. */
@Timeout(120)
class TwoNodeRecipesTest {
    private final LockCluster cluster = LockCluster.start();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @EnableCaching
    static class Caching {}

    @AfterEach
    void stop() {
        threads.shutdownNow();
        cluster.close();
    }

    @Test
    void missesOnTwoNodesLoadOnceAndAHitNeedsNoLock() {
        AtomicLong loads = new AtomicLong();
        CacheManager shared = new ConcurrentMapCacheManager();
        onTwoNodes(
                Apps.runner(Caching.class, Prices.class, Prices.Loader.class)
                        .withBean(CacheManager.class, () -> shared)
                        .withBean(Prices.Catalog.class, () -> sku -> 100 * loads.incrementAndGet()),
                (a, b) -> {
                    HeldLock blocker = cluster.holdElsewhere("price:tea");
                    List<CompletableFuture<Long>> misses = Stream.of(a, b, a, b)
                            .map(node -> start(() -> node.getBean(Prices.class).priceOf("tea")))
                            .toList();
                    cluster.awaitWaiters("price:tea", 4);
                    blocker.close();
                    assertThat(misses).map(CompletableFuture::join).containsOnly(100L);
                    cluster.storeDown();
                    assertThat(b.getBean(Prices.class).priceOf("tea")).isEqualTo(100);
                    assertThat(loads).hasValue(1);
                    cluster.storeUp();
                });
    }

    @Test
    void aTenantAtItsLimitQueuesThenIsRefusedAndHoldsUpNoOther() {
        Tenant busy = new Tenant("acme", 2);
        AtomicInteger begun = new AtomicInteger();
        CompletableFuture<String> report = new CompletableFuture<>();
        Function<Tenant, String> reports = tenant -> {
            begun.incrementAndGet();
            return tenant.equals(busy) ? report.join() : "quick";
        };
        Exports a = new Exports(cluster.node("a"), reports);
        Exports b = new Exports(cluster.node("b"), reports);
        List<CompletableFuture<String>> calls =
                new ArrayList<>(List.of(start(() -> a.export(busy)), start(() -> b.export(busy))));
        Apps.eventually(() -> begun.get() == 2);
        calls.addAll(List.of(start(() -> a.export(busy)), start(() -> a.export(busy))));
        cluster.awaitWaiters("export:acme", 2);
        assertThatThrownBy(() -> a.export(busy)).isInstanceOf(LockUnavailableException.class);
        assertThat(begun).hasValue(2);
        assertThat(a.export(new Tenant("globex", 1))).isEqualTo("quick");
        report.complete("slow");
        assertThat(calls).map(CompletableFuture::join).containsOnly("slow");
    }

    @Test
    void nodesShareTheTenantsAndBillEachOnceAnHour() {
        List<String> billed = new CopyOnWriteArrayList<>();
        CompletableFuture<Void> slowTenant = new CompletableFuture<>();
        Billing.Ledger ledger = tenant -> {
            billed.add(tenant);
            if (tenant.equals("acme")) {
                slowTenant.join();
            } else if (tenant.equals("globex")) {
                throw new IllegalStateException("The card has expired");
            }
        };
        onTwoNodes(
                Apps.runner(Billing.class, BillingTimer.class).withBean(Billing.Ledger.class, () -> ledger), (a, b) -> {
                    CompletableFuture<Void> onA =
                            CompletableFuture.runAsync(a.getBean(BillingTimer.class)::billAll, threads);
                    Apps.eventually(() -> billed.contains("acme"));
                    b.getBean(BillingTimer.class).billAll();
                    assertThat(billed).containsExactly("acme", "globex", "initech");
                    slowTenant.complete(null);
                    onA.join();
                    for (int expected : List.of(3, 6)) {
                        cluster.advance(Duration.ofMinutes(31));
                        List.of(b, a)
                                .forEach(
                                        node -> node.getBean(BillingTimer.class).billAll());
                        assertThat(billed).hasSize(expected);
                    }
                    assertThat(billed).endsWith("acme", "globex", "initech");
                });
    }

    private <T> CompletableFuture<T> start(Supplier<T> call) {
        return CompletableFuture.supplyAsync(call, threads);
    }

    private void onTwoNodes(
            ApplicationContextRunner application, BiConsumer<ApplicationContext, ApplicationContext> test) {
        application
                .withBean(NamedLockRegistry.class, () -> cluster.node("a"))
                .run(a -> application
                        .withBean(NamedLockRegistry.class, () -> cluster.node("b"))
                        .run(b -> test.accept(a, b)));
    }
}
