package io.namedlocks.sample.drafts;

import java.util.List;
import java.util.stream.Stream;

/**
 * A text of lines.
 *
 * @param id the draft's number
 * @param version how often it has been saved
 * @param lines its lines, without line breaks
 */
public record Draft(long id, long version, List<String> lines) {
    private static final int MAX_CHARACTERS = 1_000_000;

    /** Refuses what the table can't hold. */
    public Draft {
        int characters = 0;
        for (String line : lines) {
            if (line.indexOf('\n') >= 0 || line.indexOf('\r') >= 0 || line.indexOf('\0') >= 0) {
                throw new IllegalArgumentException("A line must not contain a line break or a NUL character");
            }
            characters += line.length() + 1;
        }
        if (characters > MAX_CHARACTERS) {
            throw new IllegalArgumentException("A draft may have at most " + MAX_CHARACTERS + " characters");
        }
        lines = List.copyOf(lines);
    }

    static Draft blank(long id) {
        return new Draft(id, 0, List.of());
    }

    Draft withLine(String line) {
        return withLines(Stream.concat(lines.stream(), Stream.of(line)).toList());
    }

    Draft withLines(List<String> replacement) {
        return new Draft(id, version, replacement);
    }
}
