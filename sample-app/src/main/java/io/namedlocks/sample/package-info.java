/** A small application that shows the locks at work. */
@NullMarked
package io.namedlocks.sample;

import org.jspecify.annotations.NullMarked;
