package io.namedlocks.spi;

import java.util.Collection;
import java.util.Set;

/** The options of a lock or a round, waiting for names. A name that is not valid is {@link IllegalArgumentException}. */
public interface PreparedRequest {
    /** The guard for one name. */
    Guard forName(String name);

    /** The guard for several names, of which {@code shared} are taken in shared mode whatever the options say. */
    Guard forNames(Collection<String> names, Set<String> shared);
}
