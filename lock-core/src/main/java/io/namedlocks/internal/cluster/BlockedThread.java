package io.namedlocks.internal.cluster;

import io.namedlocks.DeadlockException;
import io.namedlocks.internal.engine.Base64Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a node tells the others of a thread that holds names and has waited a while for another.
 *
 * <p>A node's threads are one payload: the version {@code 1}, then each thread as {@code .}-separated fields: node, thread and
 * awaited name in base64url, the wait's id, {@code 1} if that is an entry's id or else {@code 0}, the number of held
 * entries, and their ids.
 *
 * @param id the same for as long as the wait lasts, and unique in the cluster
 * @param hasEntry false if the request is still in its node's own queue
 * @param holds the ids of the entries that the thread holds
 */
record BlockedThread(DeadlockException.Member member, String id, boolean hasEntry, List<String> holds) {
    private static final String VERSION = "1";
    private static final int FIXED_FIELDS = 6;

    static String encode(Collection<BlockedThread> threads) {
        List<String> fields = new ArrayList<>(List.of(VERSION));
        for (BlockedThread thread : threads) {
            Stream.of(thread.member.node(), thread.member.thread(), thread.member.waitsFor())
                    .map(Base64Text::encode)
                    .forEach(fields::add);
            fields.addAll(List.of(thread.id, thread.hasEntry ? "1" : "0", Integer.toString(thread.holds.size())));
            fields.addAll(thread.holds);
        }
        return String.join(".", fields);
    }

    /** The threads in a payload; none if it can't be read, since a cycle that goes unseen still ends by time-out. */
    static List<BlockedThread> decode(String payload) {
        List<String> fields = List.of(payload.split("\\.", -1));
        List<BlockedThread> threads = new ArrayList<>();
        try {
            for (int at = 1; fields.get(0).equals(VERSION) && at < fields.size(); ) {
                int end = at + FIXED_FIELDS + Integer.parseInt(fields.get(at + 5));
                var member = new DeadlockException.Member(
                        Base64Text.decode(fields.get(at)),
                        Base64Text.decode(fields.get(at + 1)),
                        Base64Text.decode(fields.get(at + 2)));
                threads.add(new BlockedThread(
                        member,
                        fields.get(at + 3),
                        fields.get(at + 4).equals("1"),
                        fields.subList(at + FIXED_FIELDS, end)));
                at = end;
            }
            return threads;
        } catch (IllegalArgumentException | IndexOutOfBoundsException damaged) {
            return List.of();
        }
    }
}
