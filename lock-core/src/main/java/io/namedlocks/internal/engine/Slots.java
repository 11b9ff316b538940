package io.namedlocks.internal.engine;

import io.namedlocks.internal.engine.NameQueue.Node;
import io.namedlocks.internal.time.Stacks;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The queues of one process by name, arranged so that a free name costs one compare-and-set to take and one to release.
 *
 * <p>A name's hash picks a slot. A slot is empty, or has a lone holder, or has a {@link Bucket} with the queue of each of
 * its names. Whoever needs more than the lone holder's place swaps a bucket in and moves that holder into it; the last to
 * leave a bucket takes it out. A bucket's monitor guards its queues. Names that share a slot never wait for each other.
 */
final class Slots {
    private static final int COUNT = 1024;

    private static final class Bucket {
        final Map<String, NameQueue> queues = new HashMap<>(2);
    }

    private final AtomicReferenceArray<@Nullable Object> slots = new AtomicReferenceArray<>(COUNT);

    private static int slotOf(String name) {
        int hash = name.hashCode();
        return (hash ^ (hash >>> 16)) & (COUNT - 1);
    }

    /** Makes the node its name's holder if its slot is empty. */
    boolean takeAlone(Node node) {
        return slots.compareAndSet(slotOf(node.name), null, node);
    }

    /** Empties the slot if the node is still alone in it. */
    boolean leaveAlone(Node node) {
        return slots.compareAndSet(slotOf(node.name), node, null);
    }

    /** Applies an action to a name's queue under its lock, and leaves no empty queue behind. */
    <T> T with(String name, Function<NameQueue, T> action) {
        Stacks.reserve();
        int slot = slotOf(name);
        while (true) {
            Object present = slots.get(slot);
            Bucket bucket = present instanceof Bucket shared ? shared : new Bucket();
            // Made before the swap: if the heap were full after it, the lone holder would be forgotten.
            NameQueue moved = present instanceof Node holder
                    ? bucket.queues.computeIfAbsent(holder.name, absent -> new NameQueue())
                    : null;
            synchronized (bucket) {
                if (present == bucket ? slots.get(slot) == bucket : slots.compareAndSet(slot, present, bucket)) {
                    if (moved != null && present instanceof Node holder) {
                        moved.startWith(holder);
                    }
                    NameQueue queue = bucket.queues.computeIfAbsent(name, absent -> new NameQueue());
                    T result = action.apply(queue);
                    if (queue.isEmpty()) {
                        bucket.queues.remove(name);
                    }
                    if (bucket.queues.isEmpty()) {
                        slots.set(slot, null);
                    }
                    return result;
                }
            }
        }
    }

    /** Shows each name in use to an action that does not block. */
    void forEachName(Consumer<String> action) {
        for (int slot = 0; slot < COUNT; slot++) {
            Object present = slots.get(slot);
            if (present instanceof Node holder) {
                action.accept(holder.name);
            } else if (present instanceof Bucket bucket) {
                synchronized (bucket) {
                    bucket.queues.keySet().forEach(action);
                }
            }
        }
    }
}
