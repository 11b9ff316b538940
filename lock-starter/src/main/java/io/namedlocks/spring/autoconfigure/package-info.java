/** Puts the registry, the advice, the transaction rules and the meters into an application. */
@NullMarked
package io.namedlocks.spring.autoconfigure;

import org.jspecify.annotations.NullMarked;
