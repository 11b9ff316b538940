package io.namedlocks.campaign;

import io.namedlocks.campaign.Event.Kind;
import io.namedlocks.campaign.Event.Outcome;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;

/** One worker's events, in a mapped file: a line costs no system call, and SIGKILL loses none of it. */
@SuppressWarnings("EnumOrdinal") // a history is read by the code that wrote it
final class History {
    private static final int MAX_LINES = 20_000_000;
    private static final int KIND = 0;
    private static final int OUTCOME = 1;
    private static final int NAME = 4;
    private static final int LIMIT = 8;
    private static final int WROTE = 12;
    private static final int ASKED = 16;
    private static final int ENDED = 24;
    private static final int VALID_UNTIL = 32;
    private static final int TOKEN = 40;
    private static final int LINE = 48;

    /** The first line holds only the number of lines and the number of grants. */
    private static final int LINES = 0;

    private static final int GRANTS = 8;

    private final ByteBuffer file;

    History(Path path) {
        file = Mapped.file(path, (long) LINE * MAX_LINES);
    }

    Line begin(Kind kind, int name, int limit) {
        int at = LINE * (1 + (int) (long) Mapped.LONGS.getAndAdd(file, LINES, 1L));
        Line line = new Line(at, name);
        file.putInt(at + NAME, name).putInt(at + LIMIT, limit).putLong(at + ASKED, System.nanoTime());
        VarHandle.storeStoreFence();
        file.put(at + KIND, (byte) (kind.ordinal() + 1));
        return line;
    }

    /** How many requests have been granted so far. Any process may ask. */
    long grants() {
        return (long) Mapped.LONGS.getVolatile(file, GRANTS);
    }

    void readInto(List<Event> events, int process) {
        Kind[] kinds = Kind.values();
        Outcome[] outcomes = Outcome.values();
        for (int at = LINE; at <= LINE * file.getLong(LINES); at += LINE) {
            if (file.get(at + KIND) != 0) {
                events.add(new Event(
                        process,
                        kinds[file.get(at + KIND) - 1],
                        outcomes[file.get(at + OUTCOME)],
                        file.getInt(at + NAME),
                        file.getInt(at + LIMIT),
                        file.getLong(at + ASKED),
                        file.getLong(at + ENDED),
                        file.getLong(at + VALID_UNTIL),
                        file.getLong(at + TOKEN),
                        file.getInt(at + WROTE)));
            }
        }
    }

    /** An event that is filled in as it goes on. */
    final class Line {
        final int name;
        private final int at;

        private Line(int at, int name) {
            this.at = at;
            this.name = name;
        }

        void granted(long token) {
            file.putLong(at + TOKEN, token);
            end(Outcome.GRANTED);
            if (file.getInt(at + LIMIT) > 0) {
                var unused = (long) Mapped.LONGS.getAndAdd(file, GRANTS, 1L);
            }
        }

        /** Ends the wait, unless it has ended. */
        void end(Outcome outcome) {
            if (Mapped.LONGS.compareAndSet(file, at + ENDED, 0L, System.nanoTime()) || outcome == Outcome.UNEXPECTED) {
                mark(outcome);
            }
        }

        void mark(Outcome outcome) {
            file.put(at + OUTCOME, (byte) outcome.ordinal());
        }

        /** Reads the clock and then asks, in that order. */
        boolean check(BooleanSupplier stillValid) {
            long before = System.nanoTime();
            boolean valid = stillValid.getAsBoolean();
            if (valid) {
                validUntil(before);
            }
            return valid;
        }

        void validUntil(long time) {
            file.putLong(at + VALID_UNTIL, time);
        }

        void since(long time) {
            file.putLong(at + ASKED, time);
        }

        void wrote(int count) {
            file.putInt(at + WROTE, count);
        }
    }
}
