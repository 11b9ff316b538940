package io.namedlocks.documents;

import io.namedlocks.spi.LockNames;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/**
 * Who is calling. Groups and rights are never stored, so each call is judged by what its own user says. Names are 1 to 512
 * characters, not blank, and compared exactly.
 *
 * @param name the user's name
 * @param groups the groups that the user is in now
 * @param breakRights whether the user may unlock other people's locks
 */
public record LockUser(String name, Set<String> groups, boolean breakRights) implements Serializable {
    /** Checks the names. */
    public LockUser {
        LockNames.checkNotBlank(name, "A user name");
        groups.forEach(group -> LockNames.checkNotBlank(group, "A group name"));
        groups = Set.copyOf(groups);
    }

    /** A user who is in no group and has no break rights. */
    public static LockUser of(String name) {
        return new LockUser(name, Set.of(), false);
    }

    /** This user, in these groups as well. */
    public LockUser inGroups(String... more) {
        return inGroups(Arrays.asList(more));
    }

    /** This user, in these groups as well. */
    public LockUser inGroups(Collection<String> more) {
        Set<String> all = new HashSet<>(groups);
        all.addAll(more);
        return new LockUser(name, all, breakRights);
    }

    /** This user, with the right to unlock other people's locks. It gives no right to write. */
    public LockUser withBreakRights() {
        return new LockUser(name, groups, true);
    }
}
