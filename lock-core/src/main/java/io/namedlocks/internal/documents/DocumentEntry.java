package io.namedlocks.internal.documents;

import io.namedlocks.documents.LockHolder;
import io.namedlocks.internal.engine.Base64Text;
import io.namedlocks.internal.engine.Records;
import io.namedlocks.store.Entry;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * One entry of a document's record. The payload's first character is the version of its format.
 *
 * <pre>
 * 1&lt;kind&gt;.&lt;checkout id&gt;.&lt;since&gt;.&lt;term&gt;.&lt;expires at&gt;.&lt;locked by&gt;.&lt;holder&gt;[.&lt;holder&gt;...]
 * </pre>
 *
 * Numbers are decimal milliseconds, names are base64url, and a holder's name follows {@code u} or {@code g}.
 */
record DocumentEntry(String id, Kind kind, Checkout checkout) {
    private static final String FORMAT = "1";
    private static final int FIRST_HOLDER = 6;
    private static final long RECEIPT_LIFE = TimeUnit.DAYS.toMillis(1);

    /** The names are part of the stored format. */
    enum Kind {
        /** The lock itself. Each renewal has a new entry id, so that taking back a failed call can't undo a later one. */
        LOCK,
        /** A lock whose version check is running. It ends with its node's lease, so that a crash leaves nothing. */
        CHECKING,
        /** A save is under way. It ends with its node's lease, as the save's right to commit does. */
        SAVING,
        /** A save whose own thread has unlocked the document, which is free once that save ends. */
        LAST_SAVE,
        /** Proof that a break's edit was made, for when the store's answer is lost. */
        RECEIPT
    }

    static DocumentEntry fresh(Kind kind, Checkout checkout) {
        return new DocumentEntry(UUID.randomUUID().toString(), kind, checkout);
    }

    boolean isLock() {
        return kind == Kind.LOCK || kind == Kind.CHECKING;
    }

    boolean isSave() {
        return kind == Kind.SAVING || kind == Kind.LAST_SAVE;
    }

    Entry toEntry(long now) {
        return switch (kind) {
            case LOCK -> new Entry(id, Entry.NO_NODE, 0, false, checkout.expiresAt(), payload());
            case RECEIPT -> new Entry(id, Entry.NO_NODE, 0, false, now + RECEIPT_LIFE, payload());
            case CHECKING, SAVING, LAST_SAVE -> new Entry(id, Records.THIS_NODE, 0, false, Entry.NEVER, payload());
        };
    }

    private String payload() {
        StringBuilder text = new StringBuilder(FORMAT).append(kind).append('.').append(checkout.id());
        text.append('.').append(checkout.since()).append('.').append(checkout.term());
        text.append('.').append(checkout.expiresAt()).append('.').append(Base64Text.encode(checkout.lockedBy()));
        for (LockHolder holder : checkout.holders()) {
            text.append(holder.kind() == LockHolder.Kind.USER ? ".u" : ".g").append(Base64Text.encode(holder.name()));
        }
        return text.toString();
    }

    /** Throws {@link IllegalArgumentException} if the entry is in another format. */
    static DocumentEntry of(Entry entry) {
        String[] parts = entry.payload().split("\\.", -1);
        if (parts.length <= FIRST_HOLDER || !parts[0].startsWith(FORMAT)) {
            throw new IllegalArgumentException("Not an entry of format " + FORMAT);
        }
        Checkout checkout = new Checkout(
                parts[1],
                Arrays.stream(parts, FIRST_HOLDER, parts.length)
                        .map(DocumentEntry::holder)
                        .toList(),
                Base64Text.decode(parts[5]),
                Long.parseLong(parts[2]),
                Long.parseLong(parts[3]),
                Long.parseLong(parts[4]));
        return new DocumentEntry(entry.id(), Kind.valueOf(parts[0].substring(FORMAT.length())), checkout);
    }

    private static LockHolder holder(String part) {
        if (!part.startsWith("u") && !part.startsWith("g")) {
            throw new IllegalArgumentException("Not a holder");
        }
        String name = Base64Text.decode(part.substring(1));
        return part.startsWith("u") ? LockHolder.user(name) : LockHolder.group(name);
    }
}
