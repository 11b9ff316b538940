/** Times the locks beside their peers. */
@NullMarked
package io.namedlocks.benchmarks;

import org.jspecify.annotations.NullMarked;
