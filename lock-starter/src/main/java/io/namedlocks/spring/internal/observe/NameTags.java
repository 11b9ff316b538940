package io.namedlocks.spring.internal.observe;

import io.namedlocks.LockUse;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.util.PatternMatchUtils;

/** Gives each use of a lock its {@code name} tag, from a set of values that can't grow without bound. */
final class NameTags {
    /** The tag of whatever comes after the cap is reached. */
    static final String OTHER = "other";

    private final List<String> patterns;
    private final Set<String> admitted = ConcurrentHashMap.newKeySet();
    private volatile int room;

    NameTags(List<String> patterns, int cap) {
        this.patterns = List.copyOf(patterns);
        this.room = cap;
    }

    /** Admits a tag that the application's code fixes, such as a template. It does not count towards the cap. */
    void declare(String tag) {
        admitted.add(tag);
    }

    String of(LockUse use) {
        return of(use.label(), use.name());
    }

    /** The label, else the first pattern that matches, else the name up to its first colon. */
    String of(@Nullable String label, String name) {
        if (label != null) {
            return capped(label);
        }
        for (String pattern : patterns) {
            if (PatternMatchUtils.simpleMatch(pattern, name)) {
                return pattern;
            }
        }
        int colon = name.indexOf(':');
        return capped(colon < 0 ? name : name.substring(0, colon));
    }

    private String capped(String tag) {
        return admitted.contains(tag) || (room > 0 && !tag.isEmpty() && admit(tag)) || admitted.contains(tag)
                ? tag
                : OTHER;
    }

    private synchronized boolean admit(String tag) {
        int left = room;
        if (left > 0 && admitted.add(tag)) {
            room = left - 1;
        }
        return admitted.contains(tag);
    }

    /** A mode or an outcome as the value of a tag. */
    static String valueOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
