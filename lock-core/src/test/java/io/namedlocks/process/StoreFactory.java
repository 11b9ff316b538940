package io.namedlocks.process;

import io.namedlocks.store.LockStore;

/** Makes a store in whichever JVM runs it. An implementation is public and has a constructor without parameters. */
public interface StoreFactory {
    /** A new, unopened store on the server at this address. */
    LockStore connect(String address);
}
