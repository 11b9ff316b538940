/** The holders, queues and figures that the page shows. */
@NullMarked
package io.namedlocks.sample.overview;

import org.jspecify.annotations.NullMarked;
