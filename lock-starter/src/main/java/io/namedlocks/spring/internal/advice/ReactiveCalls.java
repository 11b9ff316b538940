package io.namedlocks.spring.internal.advice;

import org.aopalliance.intercept.MethodInterceptor;

final class ReactiveCalls {
    private ReactiveCalls() {}

    static MethodInterceptor of(LockedMethod method) {
        return call -> {
            throw method.declared.refuse("reactive methods are not supported yet.", "Return a CompletionStage.");
        };
    }
}
