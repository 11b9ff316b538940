/** A small application that tries the locks and prints what it sees. The tests build it with several sets of libraries. */
@NullMarked
package io.namedlocks.probe;

import org.jspecify.annotations.NullMarked;
