/** The one request path, and the queues of a single process. */
@NullMarked
package io.namedlocks.internal.engine;

import org.jspecify.annotations.NullMarked;
