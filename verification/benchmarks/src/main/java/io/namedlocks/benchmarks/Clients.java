package io.namedlocks.benchmarks;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.NamedLock;
import io.namedlocks.store.LockStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.core.SimpleLock;
import org.springframework.context.ConfigurableApplicationContext;

/** Each library's API as a {@link Client}, whatever its store. */
final class Clients {
    private Clients() {}

    /** With default settings. */
    static NamedLockRegistry registry(LockStore store) {
        NamedLockRegistry locks =
                NamedLockRegistry.builder().store(store).namespace("benchmarks").build();
        locks.request("ready").run(lock -> {});
        return locks;
    }

    static Client ours(NamedLockRegistry locks) {
        return new Client() {
            @Override
            public void exclusive(String name, Runnable body) {
                locks.request(name).run(lock -> body.run());
            }

            @Override
            public void ifAvailable(String name, Runnable body) {
                locks.request(name).runIfAvailable(lock -> body.run());
            }

            @Override
            public void shared(String name, Runnable body) {
                locks.request(name).shared().run(lock -> body.run());
            }

            @Override
            public void withPermit(String name, int permits, Runnable body) {
                locks.request(name).permits(permits).run(lock -> body.run());
            }

            @Override
            public void several(List<String> names, Runnable body) {
                locks.request(names).run(lock -> body.run());
            }

            @Override
            public CompletionStage<?> async(String name, Runnable body) {
                return locks.request(name).callAsync(lock -> {
                    body.run();
                    return CompletableFuture.completedFuture(true);
                });
            }

            @Override
            public void close() {
                locks.close();
            }
        };
    }

    static class Orders {
        @NamedLock("#{#name}")
        public void update(String name, Runnable body) {
            body.run();
        }
    }

    static Client annotated(LockStore store) {
        ConfigurableApplicationContext application = Applications.of(Orders.class)
                .initializers(context -> context.getBeanFactory().registerSingleton("store", store))
                .properties("named-locks.namespace=benchmarks")
                .run();
        Orders orders = application.getBean(Orders.class);
        return new Client() {
            @Override
            public void exclusive(String name, Runnable body) {
                orders.update(name, body);
            }

            @Override
            public void close() {
                application.close();
            }
        };
    }

    static Client shedLock(LockProvider provider, Runnable onClose) {
        return new Client() {
            @Override
            public void exclusive(String name, Runnable body) {
                ifAvailable(name, body);
            }

            @Override
            public void ifAvailable(String name, Runnable body) {
                Optional<SimpleLock> lock =
                        provider.lock(new LockConfiguration(Instant.now(), name, Duration.ofMinutes(1), Duration.ZERO));
                if (lock.isPresent()) {
                    body.run();
                    lock.get().unlock();
                }
            }

            @Override
            public void close() {
                onClose.run();
            }
        };
    }

    /** For a library whose locks are {@link Lock}s. */
    static class OfLocks implements Client {
        private final Function<String, ? extends Lock> locks;
        private final Runnable onClose;

        OfLocks(Function<String, ? extends Lock> locks, Runnable onClose) {
            this.locks = locks;
            this.onClose = onClose;
        }

        static void under(Lock lock, Runnable body) {
            lock.lock();
            try {
                body.run();
            } finally {
                lock.unlock();
            }
        }

        @Override
        public void exclusive(String name, Runnable body) {
            under(locks.apply(name), body);
        }

        @Override
        public void ifAvailable(String name, Runnable body) {
            Lock lock = locks.apply(name);
            if (lock.tryLock()) {
                try {
                    body.run();
                } finally {
                    lock.unlock();
                }
            }
        }

        @Override
        public void close() {
            onClose.run();
        }
    }
}
