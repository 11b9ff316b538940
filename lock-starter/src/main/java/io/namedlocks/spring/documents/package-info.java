/** Document locks in a Spring application: the bean, its events and meters, and users from Spring Security. */
@NullMarked
package io.namedlocks.spring.documents;

import org.jspecify.annotations.NullMarked;
