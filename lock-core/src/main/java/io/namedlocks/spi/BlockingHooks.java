package io.namedlocks.spi;

/** A framework's part in blocking requests. Each method runs on the requesting thread, and its failure fails the request. */
public interface BlockingHooks {
    /** This thread's transactions. Called for each request and each release. */
    Transactions transactions();

    /** The request has new names, so what the thread read before may be stale. */
    default void granted() {}
}
