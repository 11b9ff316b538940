package io.namedlocks.spring.operations;

import static io.namedlocks.spring.checks.Verdict.FAIL;
import static io.namedlocks.spring.checks.Verdict.PASS;
import static io.namedlocks.spring.checks.Verdict.UNKNOWN;
import static io.namedlocks.spring.checks.Verdict.WARN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.logging.LoggingMeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.checks.Finding;
import io.namedlocks.spring.checks.LockFindings;
import io.namedlocks.spring.checks.PreLaunchChecks;
import io.namedlocks.spring.checks.PreLaunchReport;
import io.namedlocks.spring.checks.Verdict;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.test.LockCluster;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.annotation.Transactional;

class PreLaunchChecksTest {
    @AutoClose
    final LockCluster cluster = LockCluster.start();

    static class Orders {
        @NamedLock("shop:order:#{#id}")
        public void pay(long id, Runnable work) {
            work.run();
        }

        @NamedLock("shop:order:#{#id}")
        public long ship(long id) {
            return HeldLock.current().orElseThrow().token();
        }

        @NamedLock(name = "shop:stock:#{#id}", maxHold = "1m")
        public void restock(long id) {}

        @NamedLock("shop:refund:#{#id}")
        @Transactional
        public void refund(long id) {}
    }

    static class Reports {
        @NamedLock("#{'shop:order:' + #key}")
        public void render(String key) {}

        @NamedLock("nightly")
        public void bare() {}

        @NamedLock("#{#tenant}:report")
        public void open(String tenant) {}
    }

    @Test
    void aNameNeedsAFixedNamespaceAndSharersFromOtherClassesAreListed() {
        Watched.app(Orders.class, Reports.class).run(app -> {
            assertThat(of(app, "bare").names().verdict()).isEqualTo(FAIL);
            assertThat(of(app, "open").names().verdict()).isEqualTo(FAIL);
            assertThat(of(app, "restock").names().verdict()).isEqualTo(PASS);
            assertThat(of(app, "pay").names().verdict()).isEqualTo(WARN);
            assertThat(of(app, "pay").sharedWith()).containsExactly("PreLaunchChecksTest.Reports.render");
            assertThatThrownBy(report(app)::assertNoFailures)
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContainingAll("Reports.bare", "'nightly' has no namespace");
        });
    }

    @Test
    void holdsAreUnknownUntilSeenAndFailOnceOneWasSlow() {
        Watched.node(cluster, Orders.class).run(app -> {
            Orders orders = app.getBean(Orders.class);
            assertThat(of(app, "pay").holds().verdict()).isEqualTo(UNKNOWN);
            orders.pay(1, () -> {});
            assertThat(of(app, "pay").holds().verdict()).isEqualTo(PASS);
            orders.pay(1, () -> cluster.advance(Duration.ofSeconds(6)));
            orders.pay(1, () -> {});
            assertThat(of(app, "pay").holds().verdict()).isEqualTo(FAIL);
            assertThat(of(app, "ship").holds().verdict()).isEqualTo(UNKNOWN);
        });
    }

    @Test
    void aSlowHoldFailsTheCheckWhileItLasts() {
        Watched.app(Orders.class)
                .withPropertyValues("named-locks.slow-hold=20ms")
                .run(app -> app.getBean(Orders.class)
                        .pay(
                                1,
                                () -> Apps.eventually(
                                        () -> of(app, "pay").holds().verdict() == FAIL)));
    }

    @Test
    void onASharedStoreAMethodNeedsItsTokenOrATransaction() {
        Watched.node(cluster, Orders.class)
                .withBean(AnnotationTransactionAttributeSource.class, AnnotationTransactionAttributeSource::new)
                .run(app -> {
                    Orders orders = app.getBean(Orders.class);
                    assertThat(of(app, "refund").retries().verdict()).isEqualTo(PASS);
                    assertThat(of(app, "ship").retries().verdict()).isEqualTo(UNKNOWN);
                    orders.ship(1);
                    orders.pay(1, () -> {});
                    assertThat(of(app, "ship").retries().verdict()).isEqualTo(PASS);
                    assertThat(of(app, "pay").retries().verdict()).isEqualTo(WARN);

                    assertThatThrownBy(() -> orders.pay(1, () -> cluster.lose("shop:order:1")))
                            .isInstanceOf(LockLostException.class);
                    Apps.eventually(() -> of(app, "pay").retries().verdict() == FAIL);
                    assertThat(of(app, "pay").retries().reason()).contains("lease", "EVICTED=1");
                });
    }

    @Test
    void inMemoryOnlyAMaxHoldLosesALockByItself() {
        Watched.app(Orders.class).run(app -> {
            app.getBean(Orders.class).restock(1);
            assertThat(of(app, "pay").retries().verdict()).isEqualTo(PASS);
            assertThat(of(app, "restock").retries().verdict()).isEqualTo(WARN);
        });
    }

    @Test
    void metersMustBeRecordedAndExported() {
        Watched.app(Orders.class)
                .run(app -> assertThat(of(app, "pay").meters().verdict()).isEqualTo(FAIL));
        assertMeters(new SimpleMeterRegistry(), WARN, "SimpleMeterRegistry");
        assertMeters(new PrometheusMeterRegistry(PrometheusConfig.DEFAULT), WARN, "prometheus endpoint");
        assertMeters(
                new CompositeMeterRegistry().add(new LoggingMeterRegistry(line -> {})), PASS, "LoggingMeterRegistry");
        MeterRegistry filtered = new SimpleMeterRegistry();
        filtered.config().meterFilter(MeterFilter.denyNameStartsWith("named.lock.hold"));
        assertMeters(filtered, FAIL, "MeterFilter");
    }

    @Test
    void anApplicationWithoutDeclaredLocksIsUnknown() {
        Watched.app().run(app -> {
            assertThat(report(app).verdict()).isEqualTo(UNKNOWN);
            report(app).assertNoFailures();
        });
    }

    private static void assertMeters(MeterRegistry registry, Verdict verdict, String reason) {
        Watched.app(Orders.class).withBean(MeterRegistry.class, () -> registry).run(app -> {
            Finding finding = of(app, "pay").meters();
            assertThat(finding.verdict()).isEqualTo(verdict);
            assertThat(finding.reason()).contains(reason);
        });
    }

    private static PreLaunchReport report(ApplicationContext app) {
        return app.getBean(PreLaunchChecks.class).report();
    }

    private static LockFindings of(ApplicationContext app, String method) {
        return report(app).locks().stream()
                .filter(lock -> lock.method().endsWith("." + method))
                .findFirst()
                .orElseThrow();
    }
}
