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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/**
 * A write as the database takes it: edits joined by {@code /}, in key order so that two writes can't deadlock.
 *
 * <p>An edit is {@code shape hexkey expected removals puts alerts others}, whose lists are joined by {@code |}. A removal
 * is the start of an entry's text. Others are the other nodes for which entries are put. The shape is a hint for a shorter
 * path: TAKE for one plain put, FREE for one plain removal.
 *
 * <p>The reply is a status and then, after a {@code /} each, BUSY, UNREADABLE or {@code outcome version entries}. It may
 * end early: the remaining edits were not made.
 */
final class WriteText {
    private record Line(int index, String key, String hexKey, String text) {}

    /** Keeps a write under MariaDB's {@code max_allowed_packet}. Edits past this many characters are answered BUSY. */
    private static final int FULL = 2_000_000;

    private final List<Line> lines = new ArrayList<>();

    static WriteText of(String writer, List<Edit> edits) {
        WriteText write = new WriteText();
        edits.forEach(edit -> write.add(writer, edit));
        return write;
    }

    private void add(String writer, Edit edit) {
        StringJoiner removals = new StringJoiner("|");
        edit.removals().forEach(id -> removals.add(RecordText.startOf(id)));
        StringJoiner puts = new StringJoiner("|");
        Set<String> others = new LinkedHashSet<>();
        for (Entry put : edit.puts()) {
            puts.add(RecordText.unstamped(put));
            if (!put.node().equals(writer) && !put.node().equals(Entry.NO_NODE)) {
                others.add(put.node());
            }
        }
        add(
                edit.isLoneRemoval() ? "FREE" : edit.isLonePut() && others.isEmpty() ? "TAKE" : "ANY",
                edit.key(),
                edit.expectedVersion() + " " + removals + " " + puts + " " + String.join("|", edit.alerts()) + " "
                        + String.join("|", others));
    }

    /** Adds the removal of these very entries, which needs no expected version. */
    void addEviction(String key, List<Entry> entries) {
        List<String> starts = entries.stream().map(RecordText::startOf).toList();
        add("ANY", key, Edit.ANY_VERSION + " " + String.join("|", starts) + "   ");
    }

    private void add(String shape, String key, String rest) {
        String hexKey = RecordText.hex(key);
        lines.add(new Line(lines.size(), key, hexKey, shape + " " + hexKey + " " + rest));
    }

    boolean isEmpty() {
        return lines.isEmpty();
    }

    String text() {
        lines.sort(Comparator.comparing(Line::hexKey));
        StringJoiner text = new StringJoiner("/");
        for (int i = 0; i < lines.size() && text.length() < FULL; i++) {
            text.add(lines.get(i).text());
        }
        return text.toString();
    }

    /** Reads the reply to {@link #text()}. The results are in the order in which the edits were added. */
    WriteReply reply(String text) {
        String[] parts = text.split("/", -1);
        Status status = Status.valueOf(parts[0]);
        if (status != Status.TAKEN) {
            return WriteReply.refused(status);
        }
        Result[] results = new Result[lines.size()];
        for (int i = 0; i < results.length; i++) {
            results[lines.get(i).index()] = result(lines.get(i).key(), i + 1 < parts.length ? parts[i + 1] : "BUSY");
        }
        return new WriteReply(status, Arrays.asList(results));
    }

    private static Result result(String key, String text) {
        if (text.equals("BUSY")) {
            return new Result(Outcome.BUSY, StoreRecord.absent(key));
        }
        StoreRecord record = text.equals("UNREADABLE")
                ? StoreRecord.unreadable(key)
                : RecordText.parseWithVersion(key, text, text.indexOf(' ') + 1);
        return new Result(record.readable() && text.startsWith("APPLIED") ? Outcome.APPLIED : Outcome.REFUSED, record);
    }
}
