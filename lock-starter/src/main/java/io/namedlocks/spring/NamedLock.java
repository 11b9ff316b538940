package io.namedlocks.spring;

import io.namedlocks.Attempt;
import io.namedlocks.LockMode;
import io.namedlocks.LockUnavailableException;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;
import org.springframework.core.annotation.AliasFor;

/**
 * Runs a bean's method under a named lock.
 *
 * <pre>{@code
 * @NamedLock(name = "draft:#{#id}")
 * @Transactional
 * public Draft updateDraft(long id, UnaryOperator<Draft> edit) { ... }
 * }</pre>
 *
 * <p>The lock is taken inside {@code @Async}, {@code @Retryable} and method security, and outside {@code @Transactional}
 * and {@code @Cacheable}. If the caller's transaction is open already, the lock is kept until that ends. A method that
 * returns {@code CompletionStage}, {@code Mono} or {@code Flux} holds the lock until its work ends, and blocks no thread
 * while it waits.
 *
 * <p>On a class it covers every instance method that is not private, and on an interface that interface's methods. A
 * method's own annotations replace those of its type. Repeated annotations take all their names in one request.
 */
@Target({ElementType.METHOD, ElementType.TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Repeatable(NamedLock.List.class)
@Inherited
@Documented
@Reflective
public @interface NamedLock {
    /** The same as {@link #name}. */
    @AliasFor("name")
    String value() default "";

    /**
     * The template of the name. <code>${property}</code> is resolved once at start-up, <code>#{expression}</code> at each
     * call, with the arguments as {@code #parameterName} or {@code #p0}. One part may be a collection, which gives one
     * name for each element; an empty one locks nothing.
     */
    @AliasFor("value")
    String name() default "";

    /**
     * Whether to skip the call if the lock can't be granted without queueing. A skipped call returns nothing for
     * {@code void}, empty for {@code Optional}, {@code Mono} and {@code Flux}, and a skipped {@link Attempt} for
     * {@code Attempt}. For any other type it fails with {@link LockUnavailableException}.
     */
    boolean ifAvailable() default false;

    /** The mode. */
    LockMode mode() default LockMode.EXCLUSIVE;

    /**
     * How many calls may hold the name at once, across the cluster: a number, or a <code>${property}</code>. It takes the
     * place of {@link #mode}. Of repeated annotations, each has its own.
     */
    String permits() default "";

    /**
     * How many calls may wait for the name on this node: a number, or a <code>${property}</code>. A further one fails at
     * once with {@link LockUnavailableException}. By default there is no limit for one name.
     */
    String maxWaiters() default "";

    /** The longest wait, such as {@code 5s}, {@code PT5S} or {@code forever}. The default is {@code named-locks.timeout}. */
    String timeout() default "";

    /** How long the hold may last before it counts as lost and the name is freed. Off by default. */
    String maxHold() default "";

    /** Whether a loss interrupts the method's thread, or cancels its {@code Mono} or {@code Flux}. */
    boolean interruptOnLoss() default true;

    /**
     * Whether the lock guards nothing that the method reads through its caller's transaction or persistence context. An
     * older snapshot is then no {@link io.namedlocks.StaleSnapshotException}, and loaded entities are not brought up to date.
     */
    boolean staleReadsOk() default false;

    /** Holds repeated annotations. */
    @Target({ElementType.METHOD, ElementType.TYPE})
    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @Documented
    @Reflective
    @interface List {
        /** The annotations. */
        NamedLock[] value();
    }
}
