package io.namedlocks.benchmarks.process;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.reflect.MethodSignature;
import org.jspecify.annotations.Nullable;
import org.springframework.context.expression.MethodBasedEvaluationContext;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.ParameterNameDiscoverer;
import org.springframework.expression.Expression;
import org.springframework.expression.spel.SpelCompilerMode;
import org.springframework.expression.spel.SpelParserConfiguration;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;

/** The two aspects that teams write for themselves. Both lock on a {@link LockMap} and time the wait and the hold. */
@Aspect
public class HandWritten {
    /** Interpreted SpEL, and timers looked up at each call. */
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Typical {
        String value();
    }

    /** Compiled SpEL and cached timers. */
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Careful {
        String value();
    }

    private record Prepared(Expression name, List<String> parameters, Timer waits, Timer holds) {}

    private final LockMap locks = new LockMap();
    private final MeterRegistry meters;
    private final ParameterNameDiscoverer parameters = new DefaultParameterNameDiscoverer();
    private final Map<Method, Expression> parsed = new ConcurrentHashMap<>();
    private final Map<Method, Prepared> prepared = new ConcurrentHashMap<>();

    public HandWritten(MeterRegistry meters) {
        this.meters = meters;
    }

    @Around("@annotation(io.namedlocks.benchmarks.process.HandWritten.Typical)")
    public @Nullable Object typical(ProceedingJoinPoint call) throws Throwable {
        Method method = ((MethodSignature) call.getSignature()).getMethod();
        Object name = parsed.computeIfAbsent(
                        method,
                        first -> new SpelExpressionParser()
                                .parseExpression(
                                        first.getAnnotation(Typical.class).value()))
                .getValue(new MethodBasedEvaluationContext(call.getTarget(), method, call.getArgs(), parameters));
        return timed(
                call,
                String.valueOf(name),
                meters.timer("typical.wait", "name", method.getName()),
                meters.timer("typical.hold", "name", method.getName()));
    }

    @Around("@annotation(io.namedlocks.benchmarks.process.HandWritten.Careful)")
    public @Nullable Object careful(ProceedingJoinPoint call) throws Throwable {
        MethodSignature signature = (MethodSignature) call.getSignature();
        Prepared known = prepared.computeIfAbsent(
                signature.getMethod(),
                first -> new Prepared(
                        new SpelExpressionParser(new SpelParserConfiguration(SpelCompilerMode.IMMEDIATE, null))
                                .parseExpression(
                                        first.getAnnotation(Careful.class).value()),
                        List.of(signature.getParameterNames()),
                        meters.timer("careful.wait", "name", first.getName()),
                        meters.timer("careful.hold", "name", first.getName())));
        StandardEvaluationContext context = new StandardEvaluationContext();
        Object[] arguments = call.getArgs();
        for (int i = 0; i < arguments.length; i++) {
            context.setVariable(known.parameters().get(i), arguments[i]);
        }
        return timed(call, String.valueOf(known.name().getValue(context)), known.waits(), known.holds());
    }

    private @Nullable Object timed(ProceedingJoinPoint call, String name, Timer waits, Timer holds) throws Throwable {
        long askedAt = System.nanoTime();
        return locks.call(name, () -> {
            long grantedAt = System.nanoTime();
            waits.record(grantedAt - askedAt, TimeUnit.NANOSECONDS);
            try {
                return call.proceed();
            } finally {
                holds.record(System.nanoTime() - grantedAt, TimeUnit.NANOSECONDS);
            }
        });
    }
}
