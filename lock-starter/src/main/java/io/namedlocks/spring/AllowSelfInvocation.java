package io.namedlocks.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets the calling code invoke its own bean's {@link NamedLock} and {@link LeaderRound} methods directly. Such a call
 * bypasses the proxy and <b>takes no lock</b>, so without this annotation it stops the start-up unless the caller is sure to
 * hold that lock.
 *
 * <p>It goes on the caller. On a method or constructor it covers that body, with its lambdas and the private methods that it
 * calls. On a class it covers that class's code; on the bean's own class, inherited code too.
 */
@Target({ElementType.METHOD, ElementType.CONSTRUCTOR, ElementType.TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface AllowSelfInvocation {}
