package io.namedlocks.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a method on one node, at most once a period across the cluster, and never while another round of it runs.
 *
 * <pre>
 * &#64;Scheduled(cron = "0 0 6 * * MON-FRI", zone = "Europe/Berlin")
 * &#64;LeaderRound(name = "daily-digest")
 * public void sendDigest() { ... }
 * </pre>
 *
 * <p>A cron round is identified by its scheduled instant. Any other takes its period from {@code fixedRate} or
 * {@code fixedDelay}, on the store's clock. A round that fails, or whose node dies, is not repeated in its period. A
 * direct call counts as a tick: it runs only if a round is due.
 *
 * <p>A skipped call returns nothing for {@code void}, empty for {@code Optional}, {@code Mono} and {@code Flux}, and a
 * skipped {@link io.namedlocks.Attempt}. A scheduled method must have such a type, or a {@code CompletableFuture} of
 * one; any other method throws {@link io.namedlocks.LockUnavailableException}. If the store can't be reached, the call
 * ends with {@link io.namedlocks.LockStoreException} and the method does not run.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface LeaderRound {
    /** The name under which nodes agree on the round. It is a template, as {@link NamedLock#name} is, for one name. One method has it. */
    String name();

    /**
     * The period, such as {@code 10m} or {@code PT10M}, for a method without {@code @Scheduled}. Beside one, it replaces
     * the schedule's own period, and each tick is only a chance to run.
     */
    String period() default "";

    /** How long a round may run before it counts as lost, is interrupted, and lets the next one begin. Off by default. */
    String maxHold() default "";
}
