/** Live locks in Spring Boot's tests. */
@NullMarked
package io.namedlocks.spring.test;

import org.jspecify.annotations.NullMarked;
