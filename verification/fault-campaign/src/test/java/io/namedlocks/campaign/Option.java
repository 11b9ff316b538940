package io.namedlocks.campaign;

/** A condition that a campaign can be run under. */
enum Option {
    /** Each process that starts may have a longer lease than the others, as in a roll-out that changes it. */
    MIXED_LEASES,
    /** A worker's heap is also filled for a while, as a fault. */
    FULL_HEAPS,
    /** Two of the nodes run the class path in the system property {@code campaign.last-release}. */
    LAST_RELEASE,
    /** A transaction stays open on the SQL server, and is opened again after a crash. */
    OPEN_TRANSACTION,
    /** One thread for each processor spins all the time. */
    CPU_HOG
}
