package io.namedlocks.campaign;

import java.nio.ByteBuffer;
import java.nio.file.Path;

/**
 * What the locks protect: a counter for each name, shared by all workers, that refuses a token below the highest it has
 * seen. A holder reads, waits and writes one more, so two holders with one token lose an update.
 *
 * <p>A cell is one word, so that a frozen worker blocks nobody: the token's low 40 bits, then the count.
 */
final class Resource {
    static final int REFUSED = -1;
    private static final int CELLS = 1 << 18;
    private static final int COUNT_BITS = 24;
    private static final long COUNT = (1 << COUNT_BITS) - 1;

    private final ByteBuffer cells;

    Resource(Path directory) {
        cells = Mapped.file(directory.resolve("resource"), 8L * CELLS);
    }

    /** The count, or {@link #REFUSED}. */
    int read(int name, long token) {
        return swap(name, token, -1);
    }

    boolean write(int name, long token, int count) {
        return swap(name, token, count) != REFUSED;
    }

    int count(int name) {
        return (int) (cells.getLong(offset(name)) & COUNT);
    }

    private int swap(int name, long token, int count) {
        long fence = token << COUNT_BITS;
        while (true) {
            long cell = (long) Mapped.LONGS.getVolatile(cells, offset(name));
            if (cell != 0 && fence - (cell & ~COUNT) < 0) {
                return REFUSED;
            }
            if (Mapped.LONGS.compareAndSet(cells, offset(name), cell, fence | (count < 0 ? cell & COUNT : count))) {
                return (int) (cell & COUNT);
            }
        }
    }

    private static int offset(int name) {
        return 8 * (name % CELLS);
    }
}
