package io.namedlocks.simulation;

import java.util.Random;

/** Delays, drops, repeats and reorders a share of the calls and wake-ups. */
record RandomNetwork(Random random, int faultPercent, int latency) implements Network {

    @Override
    public Fate fateOf(String method) {
        if (random.nextInt(100) >= faultPercent) {
            return Fate.delayed(usual(), usual());
        }
        return switch (random.nextInt(8)) {
            case 0 -> Fate.DROPPED;
            case 1 -> Fate.delayed(usual(), Fate.NEVER);
            case 2 -> Fate.delayed(late(), usual());
            case 3 -> Fate.delayed(usual(), late());
            case 4 -> new Fate(usual(), late(), usual(), Fate.NEVER);
            case 5 -> new Fate(late(), usual(), usual(), Fate.NEVER);
            case 6 -> new Fate(late(), Fate.NEVER, Fate.NEVER, usual());
            default -> new Fate(Fate.NEVER, Fate.NEVER, Fate.NEVER, usual());
        };
    }

    @Override
    public boolean isBusy(String key) {
        return random.nextInt(400) < faultPercent;
    }

    @Override
    public boolean carriesRecord() {
        return random.nextInt(5) > 0;
    }

    private int usual() {
        return random.nextInt(latency + 1);
    }

    /** From a few milliseconds to two leases, the short ones more often. */
    private int late() {
        return random.nextInt(1 << (3 + random.nextInt(10)));
    }
}
