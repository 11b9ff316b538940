package io.namedlocks.documents;

import io.namedlocks.spi.LockNames;
import java.io.Serializable;
import java.util.Objects;

/**
 * A user or a group that holds a document. A user and a group with the same name are different holders.
 *
 * @param kind whether the name is a user's or a group's
 * @param name 1 to 512 characters, not blank, compared exactly
 */
public record LockHolder(Kind kind, String name) implements Serializable {
    /** What a holder's name stands for. */
    public enum Kind {
        /** The {@link LockUser} with this name. */
        USER,
        /** Every {@link LockUser} who is in this group at the time of a call. */
        GROUP
    }

    /** Checks the name. */
    public LockHolder {
        Objects.requireNonNull(kind, "kind");
        LockNames.checkNotBlank(name, kind == Kind.USER ? "A user name" : "A group name");
    }

    /** The user with this name. */
    public static LockHolder user(String name) {
        return new LockHolder(Kind.USER, name);
    }

    /** The group with this name. */
    public static LockHolder group(String name) {
        return new LockHolder(Kind.GROUP, name);
    }

    /** Whether the user is this holder, or is in it. */
    public boolean includes(LockUser user) {
        return kind == Kind.USER ? name.equals(user.name()) : user.groups().contains(name);
    }

    @Override
    public String toString() {
        return (kind == Kind.USER ? "user " : "group ") + LockNames.quote(name);
    }
}
