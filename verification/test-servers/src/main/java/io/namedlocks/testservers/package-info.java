/** Real servers, proxies and JVMs that tests start on loopback. */
@NullMarked
package io.namedlocks.testservers;

import org.jspecify.annotations.NullMarked;
