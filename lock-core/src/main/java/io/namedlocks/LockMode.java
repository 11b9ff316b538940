package io.namedlocks;

/** How a name is held. */
public enum LockMode {
    /** One holder, and nobody beside it. */
    EXCLUSIVE,
    /** Any number of shared holders, and no exclusive one. */
    SHARED
}
