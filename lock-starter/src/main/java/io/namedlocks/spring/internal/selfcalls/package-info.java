/** Finds, in a bean's bytecode, the calls to its own guarded methods that bypass its proxy. */
@NullMarked
package io.namedlocks.spring.internal.selfcalls;

import org.jspecify.annotations.NullMarked;
