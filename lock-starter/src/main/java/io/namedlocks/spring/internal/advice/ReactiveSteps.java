package io.namedlocks.spring.internal.advice;

import io.namedlocks.spi.LockScope;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Scannable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/**
 * Makes each task that a locked pipeline gives to one of Reactor's schedulers a step of its scope. A cancellation can't stop
 * blocking code that such a task is running, so the lock must outlast it.
 */
final class ReactiveSteps {

    private static volatile boolean inUse;

    private ReactiveSteps() {}

    /** Early, because a hook sees a task only as the hooks before it have wrapped it. */
    static void install() {
        Schedulers.onScheduleHook(ReactiveSteps.class.getName(), task -> inUse ? asStep(task) : task);
    }

    /** The work, with its scope where the hook can find it. */
    static Flux<Object> within(LockScope scope, Flux<Object> work) {
        inUse = true;
        return work.contextWrite(context -> context.put(LockScope.class, scope))
                .hide()
                .transform(Operators.<Object, Object>lift((source, subscriber) -> new Requests(scope, subscriber)));
    }

    private static Runnable asStep(Runnable task) {
        LockScope scope = scopeOf(task);
        return scope == null
                ? task
                : () -> {
                    if (!scope.runStep(task)
                            && !(task instanceof Scannable known
                                    && Boolean.TRUE.equals(known.scan(Scannable.Attr.CANCELLED)))) {
                        task.run();
                    }
                };
    }

    /** An operator's task leads to its subscriber. One that is only a lambda belongs to the step that schedules it. */
    private static @Nullable LockScope scopeOf(Runnable task) {
        Object subscriber = task instanceof CoreSubscriber<?> || !(task instanceof Scannable producer)
                ? task
                : producer.scanUnsafe(Scannable.Attr.ACTUAL);
        if (subscriber instanceof CoreSubscriber<?> known) {
            return known.currentContext().getOrDefault(LockScope.class, null);
        }
        String type = task.getClass().getName();
        return type.startsWith("reactor.") || type.startsWith("io.micrometer.context.") ? LockScope.running() : null;
    }

    /** Asking for more elements runs the source's code, or schedules it, so that is a step too. */
    private static final class Requests implements CoreSubscriber<Object> {

        private final LockScope scope;
        private final CoreSubscriber<Object> subscriber;

        Requests(LockScope scope, CoreSubscriber<Object> subscriber) {
            this.scope = scope;
            this.subscriber = subscriber;
        }

        @Override
        public void onSubscribe(Subscription source) {
            subscriber.onSubscribe(new Subscription() {
                @Override
                public void request(long count) {
                    scope.runStep(() -> source.request(count));
                }

                @Override
                public void cancel() {
                    source.cancel();
                }
            });
        }

        @Override
        public void onNext(Object value) {
            subscriber.onNext(value);
        }

        @Override
        public void onError(Throwable failure) {
            subscriber.onError(failure);
        }

        @Override
        public void onComplete() {
            subscriber.onComplete();
        }

        @Override
        public Context currentContext() {
            return subscriber.currentContext();
        }
    }
}
