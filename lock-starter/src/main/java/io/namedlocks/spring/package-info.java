/** The annotations and settings of the Spring Boot starter. Start at {@link io.namedlocks.spring.NamedLock}. */
@NullMarked
package io.namedlocks.spring;

import org.jspecify.annotations.NullMarked;
