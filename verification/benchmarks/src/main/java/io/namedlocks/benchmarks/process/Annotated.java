package io.namedlocks.benchmarks.process;

import io.namedlocks.benchmarks.Applications;
import io.namedlocks.spring.NamedLock;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Mono;

/** Annotated calls in a Boot application with meters on, beside the {@link HandWritten} aspects. */
@State(Scope.Benchmark)
public class Annotated {
    /** An argument whose properties make the name. */
    public record Order(String tenant, long id) {}

    /** The bean under test. */
    public static class Drafts {
        @NamedLock("draft:#{#id}")
        public long ours(long id) {
            return id;
        }

        @NamedLock("order:#{#order.tenant}:#{#order.id % 1000}")
        public long oursWithProperties(Order order) {
            return order.id();
        }

        @NamedLock("draft:#{#id}")
        @Transactional
        public long oursInTransaction(long id) {
            return id;
        }

        @Transactional
        public long transactionAlone(long id) {
            return id;
        }

        @NamedLock("draft:#{#id}")
        public Mono<Long> oursReactive(long id) {
            return Mono.just(id);
        }

        @HandWritten.Typical("'draft:' + #id")
        public long typical(long id) {
            return id;
        }

        @HandWritten.Careful("'draft:' + #id")
        public long careful(long id) {
            return id;
        }
    }

    private final ConfigurableApplicationContext application = Applications.of(Drafts.class, HandWritten.class)
            .properties("named-locks.store=memory")
            .run();
    private final Drafts drafts = application.getBean(Drafts.class);
    private long id;

    @TearDown
    public void stop() {
        application.close();
    }

    @Benchmark
    public long call() {
        return drafts.ours(id++);
    }

    @Benchmark
    public long callWithProperties() {
        return drafts.oursWithProperties(new Order("acme", id++));
    }

    @Benchmark
    public long callInTransaction() {
        return drafts.oursInTransaction(id++);
    }

    @Benchmark
    public long transactionWithoutLock() {
        return drafts.transactionAlone(id++);
    }

    @Benchmark
    public @Nullable Long mono() {
        return drafts.oursReactive(id++).block();
    }

    @Benchmark
    public long peerTypicalAspect() {
        return drafts.typical(id++);
    }

    @Benchmark
    public long peerCarefulAspect() {
        return drafts.careful(id++);
    }
}
