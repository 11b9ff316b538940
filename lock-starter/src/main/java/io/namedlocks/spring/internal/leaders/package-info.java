/** {@code @LeaderRound}, and the events of elections. */
@NullMarked
package io.namedlocks.spring.internal.leaders;

import org.jspecify.annotations.NullMarked;
