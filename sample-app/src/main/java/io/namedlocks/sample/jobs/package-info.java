/** Scheduled work, in the two ways of guarding it. */
@NullMarked
package io.namedlocks.sample.jobs;

import org.jspecify.annotations.NullMarked;
