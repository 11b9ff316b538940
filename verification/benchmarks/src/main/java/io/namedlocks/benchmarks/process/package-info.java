/** JMH benchmarks of one process, and the hand-written locks that they compare with. */
@NullMarked
package io.namedlocks.benchmarks.process;

import org.jspecify.annotations.NullMarked;
