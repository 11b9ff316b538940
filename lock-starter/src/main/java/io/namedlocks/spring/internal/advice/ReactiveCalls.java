package io.namedlocks.spring.internal.advice;

import io.namedlocks.internal.engine.Request;
import io.namedlocks.spring.internal.declared.Returns;
import io.namedlocks.spring.internal.reactive.LockedSubscription;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/** Takes the lock for each subscription, and only then calls the method, so that all of its code runs under the lock. */
final class ReactiveCalls implements MethodInterceptor {
    private final LockedMethod method;

    private ReactiveCalls(LockedMethod method) {
        this.method = method;
    }

    /** Has the interface as its type, so that verifying the caller does not load this class. */
    static MethodInterceptor of(LockedMethod method) {
        return new ReactiveCalls(method);
    }

    @Override
    public Object invoke(MethodInvocation call) {
        Flux<Object> locked = Flux.defer(() -> {
            Flux<Object> work = Flux.defer(() -> start(call));
            Request request = method.requestFor(call);
            return request == null ? work : LockedSubscription.around(work, request, method.declared, call);
        });
        return method.declared.returns() == Returns.MONO ? locked.singleOrEmpty() : locked;
    }

    private Publisher<Object> start(MethodInvocation call) {
        try {
            return Flux.<Object>from((Publisher<?>) method.startWork(call));
        } catch (Throwable failure) {
            return Flux.error(failure);
        }
    }
}
