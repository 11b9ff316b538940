/** Keeps Hibernate's persistence context in step with locks. Loaded only where Hibernate is present. Not for users. */
@NullMarked
package io.namedlocks.spring.internal.jpa;

import org.jspecify.annotations.NullMarked;
