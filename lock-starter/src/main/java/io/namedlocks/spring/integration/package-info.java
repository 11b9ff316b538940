/** Named locks for Spring Integration. */
@NullMarked
package io.namedlocks.spring.integration;

import org.jspecify.annotations.NullMarked;
