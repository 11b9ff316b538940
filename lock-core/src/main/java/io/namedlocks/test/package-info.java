/** A kit for testing code that uses locks. It starts at {@link io.namedlocks.test.LockCluster}, and needs no test framework. */
@NullMarked
package io.namedlocks.test;

import org.jspecify.annotations.NullMarked;
