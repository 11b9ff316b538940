/** Drafts, which many clients change at once. */
@NullMarked
package io.namedlocks.sample.drafts;

import org.jspecify.annotations.NullMarked;
