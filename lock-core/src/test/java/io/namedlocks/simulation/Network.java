package io.namedlocks.simulation;

/** Decides what happens between one node and the store. By default everything is prompt. */
interface Network {
    Network PROMPT = method -> Fate.PROMPT;
    Network INSTANT = method -> Fate.INSTANT;
    Network DOWN = method -> Fate.DROPPED;

    /** A network on which only the calls of one method have this fate. */
    static Network where(String affected, Fate fate) {
        return method -> method.equals(affected) ? fate : Fate.PROMPT;
    }

    Fate fateOf(String method);

    /** Whether the store finds the key of an edit busy. */
    default boolean isBusy(String key) {
        return false;
    }

    /** Whether a wake-up comes with its record. */
    default boolean carriesRecord() {
        return true;
    }
}
