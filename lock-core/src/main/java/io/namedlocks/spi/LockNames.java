package io.namedlocks.spi;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What counts as a name, and how messages show users' text and times. */
public final class LockNames {
    /** The most characters (code points) in a name. */
    public static final int MAX_LENGTH = 512;

    /** Starts the names that this library takes for itself. */
    public static final String RESERVED = "-";

    private static final int SHOWN_OF_LIST = 5;

    private LockNames() {}

    /** Returns the name if a user may lock it. */
    public static String check(@Nullable String name) {
        String text = checkText(name, "A lock name");
        if (text.charAt(0) == RESERVED.charAt(0)) {
            throw new IllegalArgumentException(
                    "A lock name must not start with '-', which is reserved: " + quote(text));
        }
        return text;
    }

    /** Returns the text if it is 1 to 512 characters of well-formed Unicode. {@code what} starts the message if not. */
    public static String checkText(@Nullable String text, String what) {
        if (text == null || text.isEmpty()) {
            throw new IllegalArgumentException(what + " must not be null or empty");
        }
        int length = text.length();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isSurrogate(c)) {
                if (++i == text.length() || !Character.isSurrogatePair(c, text.charAt(i))) {
                    throw new IllegalArgumentException(
                            what + " must be well-formed Unicode, but has a lone surrogate at index " + (i - 1));
                }
                length--;
            }
        }
        if (length > MAX_LENGTH) {
            throw new IllegalArgumentException(what + " may have at most " + MAX_LENGTH + " characters, but has "
                    + length + ": " + quote(text.substring(0, text.offsetByCodePoints(0, 40))) + "...");
        }
        return text;
    }

    /** As {@link #checkText}, and refuses text that is only white space. */
    public static String checkNotBlank(@Nullable String text, String what) {
        if (text == null || text.isBlank()) {
            throw new IllegalArgumentException(what + " must not be null, empty or blank");
        }
        return checkText(text, what);
    }

    /** The text in single quotes, with control characters escaped so that it can't forge a log line. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("'");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isISOControl(c) || c == '\u2028' || c == '\u2029') {
                quoted.append(String.format("\\u%04x", (int) c));
            } else {
                quoted.append(c);
            }
        }
        return quoted.append('\'').toString();
    }

    /** The first few names, each as by {@link #quote(String)}. */
    public static String quote(List<String> names) {
        String shown = names.stream().limit(SHOWN_OF_LIST).map(LockNames::quote).collect(Collectors.joining(", "));
        return names.size() > SHOWN_OF_LIST ? shown + " and " + (names.size() - SHOWN_OF_LIST) + " more" : shown;
    }

    /** The thread's name; virtual threads often have none. */
    public static String of(Thread thread) {
        String name = thread.getName();
        return name.isEmpty() ? "thread #" + thread.getId() : name;
    }

    /** Such as {@code 250 ms} or {@code 1.5 s}. */
    public static String duration(long nanos) {
        long millis = TimeUnit.NANOSECONDS.toMillis(nanos);
        return millis < 1000 ? millis + " ms" : String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
    }
}
