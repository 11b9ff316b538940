package io.namedlocks.internal.time;

/** Protects a change that a {@link StackOverflowError} would leave half made. */
public final class Stacks {
    private static final int RESERVED_FRAMES = 128;

    private Stacks() {}

    /** Overflows the stack now, if the steps that follow might. */
    public static void reserve() {
        var unused = descend(RESERVED_FRAMES);
    }

    private static int descend(int frames) {
        return frames == 0 ? 0 : descend(frames - 1) + 1;
    }
}
