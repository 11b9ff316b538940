package io.namedlocks.spi;

import java.util.Collection;
import java.util.Map;

/** The options of a lock or a round, waiting for names. A name that is not valid is {@link IllegalArgumentException}. */
public interface PreparedRequest {
    /** The guard for one name. */
    Guard forName(String name);

    /** The guard for several names, some of which have their own permits, as {@link io.namedlocks.LockInfo} counts them. */
    Guard forNames(Collection<String> names, Map<String, Integer> permits);
}
