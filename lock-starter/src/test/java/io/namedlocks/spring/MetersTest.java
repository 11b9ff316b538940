package io.namedlocks.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.LockMode;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.support.Apps;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Lazy;
import org.springframework.util.Assert;

class MetersTest {
    private static final String TEMPLATE = "draft:#{#id}";

    static class Drafts {
        @NamedLock(name = TEMPLATE, timeout = "10ms")
        void update(long id, Runnable work) {
            work.run();
        }

        @NamedLock(name = "round", ifAvailable = true)
        void round() {}
    }

    @Lazy
    static class Reports {
        @NamedLock(name = "report", mode = LockMode.SHARED)
        void read() {}
    }

    private final PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final ApplicationContextRunner app =
            Apps.runner(Drafts.class, Reports.class).withBean(MeterRegistry.class, () -> meters);

    private void run(ApplicationContextRunner runner, BiConsumer<NamedLockRegistry, Drafts> test) {
        runner.run(context -> test.accept(context.getBean(NamedLockRegistry.class), context.getBean(Drafts.class)));
    }

    private long count(String timer, String outcome) {
        return meters.get(timer)
                .tags("name", TEMPLATE, "mode", "exclusive", "outcome", outcome)
                .timer()
                .count();
    }

    private double gauge(String meter, String name) {
        return meters.get(meter).tag("name", name).gauge().value();
    }

    private List<String> tags() {
        return meters.get("named.lock.skipped").counters().stream()
                .map(counter -> counter.getId().getTag("name"))
                .toList();
    }

    @Test
    void everyMeterOfAnAnnotatedMethodIsScrapedAtZeroWithBuckets() {
        run(
                app,
                (locks, drafts) -> assertThat(meters.scrape())
                        .contains(
                                "named_lock_wait_seconds_bucket{mode=\"exclusive\",name=\"draft:#{#id}\",outcome=\"timeout\",le=\"0.25\"} 0",
                                "named_lock_hold_seconds_bucket{mode=\"shared\",name=\"report\",outcome=\"lost\",le=\"+Inf\"} 0",
                                "named_lock_skipped_total{name=\"round\"} 0",
                                "named_lock_held{name=\"round\"} 0",
                                "named_lock_waiting{name=\"round\"} 0",
                                "named_lock_oldest_hold_seconds{name=\"round\"} 0"));
    }

    @Test
    void countsOutcomesUnderTheTemplateAndNeverTheExpandedName() {
        run(app, (locks, drafts) -> {
            drafts.update(41, () -> drafts.update(41, () -> {}));
            assertThatThrownBy(() -> drafts.update(42, () -> Apps.steal(locks, "draft:42")))
                    .isInstanceOf(LockLostException.class);
            Apps.occupy(locks, "draft:43");
            Apps.occupy(locks, "round");
            assertThatThrownBy(() -> drafts.update(43, () -> {})).isInstanceOf(LockTimeoutException.class);
            drafts.round();

            assertThat(count("named.lock.wait", "acquired")).isEqualTo(2);
            assertThat(count("named.lock.wait", "timeout")).isOne();
            assertThat(count("named.lock.hold", "released")).isOne();
            Apps.eventually(() -> count("named.lock.hold", "lost") == 1);
            assertThat(meters.get("named.lock.skipped")
                            .tag("name", "round")
                            .counter()
                            .count())
                    .isOne();
            assertThat(tags()).containsExactlyInAnyOrder(TEMPLATE, "round", "report", "draft");
        });
    }

    @Test
    void gaugesShowHoldsWaitersAndTheOldestHold() {
        run(app, (locks, drafts) -> {
            HeldLock first = Apps.occupy(locks, "mail:1");
            HeldLock second = Apps.occupy(locks, "mail:2");
            CompletableFuture<HeldLock> waiter =
                    locks.request("mail:1").label("urgent").acquireAsync();
            assertThat(gauge("named.lock.held", "mail")).isEqualTo(2);
            assertThat(gauge("named.lock.waiting", "urgent")).isOne();
            assertThat(gauge("named.lock.oldest.hold", "mail")).isPositive().isLessThan(120.0);
            first.close();
            second.close();
            waiter.join().close();
            assertThat(gauge("named.lock.held", "mail")).isZero();
            assertThat(gauge("named.lock.waiting", "urgent")).isZero();
            assertThat(gauge("named.lock.oldest.hold", "mail")).isZero();
        });
    }

    @Test
    void tagsComeFromLabelsPatternsAndPrefixesUpToACap() {
        run(
                app.withPropertyValues(
                        "named-locks.meters.name-patterns=shop:*:cart", "named-locks.meters.max-names=2"),
                (locks, drafts) -> {
                    locks.request("shop:1:cart").label("checkout").run(lock -> {});
                    locks.request("shop:1:stock").run(lock -> {});
                    for (int i = 0; i < 50; i++) {
                        locks.request("id" + i).run(lock -> {});
                        locks.request("x").label("label" + i).run(lock -> {});
                        locks.request("shop:" + i + ":cart").run(lock -> {});
                    }
                    assertThat(tags())
                            .containsExactlyInAnyOrder(
                                    TEMPLATE, "round", "report", "checkout", "shop", "shop:*:cart", "other");
                });
    }

    @Test
    void aMeterThatThrowsLeaksNoLock() {
        meters.config().meterFilter(new MeterFilter() {
            @Override
            public Meter.Id map(Meter.Id id) {
                Assert.state(!"broken".equals(id.getTag("name")), "a faulty filter");
                return id;
            }
        });
        run(app, (locks, drafts) -> {
            assertThat(locks.request("broken:1").call(HeldLock::name)).isEqualTo("broken:1");
            assertThat(Apps.held(locks)).isEmpty();
        });
    }
}
