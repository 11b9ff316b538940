package io.namedlocks.spring.test;

import io.namedlocks.test.LockCluster;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;

/**
 * Makes locks live in a test. A slice such as {@code @DataJpaTest} leaves out the starter, and so runs annotated methods
 * with no lock unless it has this annotation.
 *
 * <p>The registry is the node {@value #NODE} of a {@link LockCluster}, whichever store the application has chosen, so no
 * server is needed. The cluster is a bean, and is {@linkplain LockCluster#reset() reset} after each test method.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@ImportAutoConfiguration
public @interface AutoConfigureNamedLocks {
    /** The name of the application's node in the cluster. */
    String NODE = "application";
}
