/** What watches locks in use: the slow-hold log, observations and the checks' data. Not for users. */
@NullMarked
package io.namedlocks.spring.internal.watch;

import org.jspecify.annotations.NullMarked;
