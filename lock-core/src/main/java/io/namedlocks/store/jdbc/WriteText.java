package io.namedlocks.store.jdbc;

import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.StoreRecord;
import io.namedlocks.store.WriteReply;
import io.namedlocks.store.WriteReply.Outcome;
import io.namedlocks.store.WriteReply.Result;
import io.namedlocks.store.WriteReply.Status;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A write as the database takes it: takes, frees and other edits. Each is a list joined by {@code /}, in key order so that
 * two lists can't deadlock. A take is one plain put on a key that is probably free, and a free one plain removal of what
 * is probably a key's only entry. The database makes all of either kind in one statement.
 *
 * <p>An edit is {@code index hexkey expected removals puts alerts others}, whose lists are joined by {@code |}. A removal
 * is the start of an entry's text. Others are the other nodes for which entries are put.
 *
 * <p>The reply starts with a status. If there were takes or frees, the takes' stamp follows, and the index of each that
 * missed its shortcut. For those and then for the other edits there is, after a {@code /} each, BUSY, UNREADABLE or
 * {@code outcome version entries}. That may end early: the remaining edits were not made.
 */
final class WriteText {
    private enum Kind {
        TAKE,
        FREE,
        OTHER
    }

    private record Line(int index, Kind kind, Edit edit, String hexKey, String rest) {}

    /** Keeps a write under MariaDB's {@code max_allowed_packet}. Edits past this many characters are answered BUSY. */
    private static final int FULL = 2_000_000;

    /** With the longest key, this keeps a take within the column that MariaDB reads it into. */
    private static final int LONGEST_TAKE = 1_500;

    private static final Comparator<Line> KEY_ORDER = Comparator.comparing(Line::hexKey);

    private final List<Line> lines = new ArrayList<>();
    private final List<Line> sent = new ArrayList<>();
    private int size;

    /** Only the keys that pass {@code uncontended} are taken and freed in sets. */
    static WriteText of(String writer, List<Edit> edits, Predicate<String> uncontended) {
        WriteText write = new WriteText();
        for (Edit edit : edits) {
            write.add(writer, edit, uncontended.test(edit.key()));
        }
        return write;
    }

    private void add(String writer, Edit edit, boolean uncontended) {
        StringBuilder rest = new StringBuilder(128).append(edit.expectedVersion());
        append(rest, edit.removals(), RecordText::startOf);
        append(rest, edit.puts(), RecordText::unstamped);
        append(rest, edit.alerts(), node -> node);
        List<String> others = new ArrayList<>(0);
        for (Entry put : edit.puts()) {
            if (!put.node().equals(writer) && !put.node().equals(Entry.NO_NODE) && !others.contains(put.node())) {
                others.add(put.node());
            }
        }
        append(rest, others, node -> node);
        Kind kind = Kind.OTHER;
        if (uncontended && edit.isLoneRemoval()) {
            kind = Kind.FREE;
        } else if (uncontended && edit.isLonePut() && others.isEmpty() && rest.length() <= LONGEST_TAKE) {
            kind = Kind.TAKE;
        }
        add(kind, edit, rest.toString());
    }

    private static <T> void append(StringBuilder text, List<T> items, Function<T, String> spelling) {
        text.append(' ');
        for (int i = 0; i < items.size(); i++) {
            text.append(i == 0 ? "" : "|").append(spelling.apply(items.get(i)));
        }
    }

    /** Adds the removal of these very entries, which needs no expected version. */
    void addEviction(String key, List<Entry> entries) {
        List<String> starts = entries.stream().map(RecordText::startOf).toList();
        Edit edit = new Edit(key, Edit.ANY_VERSION, starts, List.of(), List.of());
        add(Kind.OTHER, edit, Edit.ANY_VERSION + " " + String.join("|", starts) + "   ");
    }

    private void add(Kind kind, Edit edit, String rest) {
        Line line = new Line(lines.size(), kind, edit, RecordText.hex(edit.key()), rest);
        lines.add(line);
        if (size < FULL) {
            sent.add(line);
            size += line.hexKey().length() + rest.length();
        }
    }

    boolean isEmpty() {
        return lines.isEmpty();
    }

    boolean hasSets() {
        return sent.stream().anyMatch(line -> line.kind() != Kind.OTHER);
    }

    /** The arguments of the routine. */
    Object[] arguments(String namespace, String node, long number, boolean patient) {
        sent.sort(KEY_ORDER);
        return new Object[] {namespace, node, number, patient, text(Kind.TAKE), text(Kind.FREE), text(Kind.OTHER)};
    }

    private String text(Kind kind) {
        StringJoiner text = new StringJoiner("/");
        for (Line line : sent) {
            if (line.kind() == kind) {
                text.add(line.index() + " " + line.hexKey() + " " + line.rest());
            }
        }
        return text.toString();
    }

    /** Reads the routine's reply. The results are in the order in which the edits were added. */
    WriteReply reply(String text) {
        String[] parts = text.split("/", -1);
        String[] head = parts[0].split(" ", -1);
        Status status = Status.valueOf(head[0]);
        if (status != Status.TAKEN) {
            return WriteReply.refused(status);
        }
        Result[] results = new Result[lines.size()];
        int part = 1;
        for (int i = 2; i < head.length; i++) {
            Line missed = lines.get(Integer.parseInt(head[i]));
            results[missed.index()] = result(missed.edit().key(), parts, part++);
        }
        for (Line line : sent) {
            if (line.kind() == Kind.OTHER) {
                results[line.index()] = result(line.edit().key(), parts, part++);
            } else if (results[line.index()] == null) {
                results[line.index()] = new Result(Outcome.APPLIED, line.edit().recordIfAlone(Long.parseLong(head[1])));
            }
        }
        for (Line unsent : lines.subList(sent.size(), lines.size())) {
            results[unsent.index()] = busy(unsent.edit().key());
        }
        return new WriteReply(status, Arrays.asList(results));
    }

    private static Result result(String key, String[] parts, int part) {
        if (part >= parts.length || parts[part].equals("BUSY")) {
            return busy(key);
        }
        String text = parts[part];
        StoreRecord record = text.equals("UNREADABLE")
                ? StoreRecord.unreadable(key)
                : RecordText.parseWithVersion(key, text, text.indexOf(' ') + 1);
        return new Result(record.readable() && text.startsWith("APPLIED") ? Outcome.APPLIED : Outcome.REFUSED, record);
    }

    private static Result busy(String key) {
        return new Result(Outcome.BUSY, StoreRecord.absent(key));
    }
}
