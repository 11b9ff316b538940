package io.namedlocks.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockPage;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.internal.documents.DefaultDocumentLocks;
import io.namedlocks.internal.engine.Records;
import io.namedlocks.spi.StoreStatus;
import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.ReadReply;
import io.namedlocks.store.StoreRecord;
import io.namedlocks.store.WriteReply;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Paging. The system property {@code documents.paging.size} sets the number of locks for every store. */
abstract class DocumentListTopic extends DocumentTopic {
    private static final int PAGE = 500;

    @Test
    void pagesThroughAPrefixInOrder() {
        List.of("b:2", "a:1", "b:1", "b:😀", "b:\uffff", "c:1", "b%").forEach(id -> onA().lock(id, ALICE));
        DocumentLockPage first = onB().list("b:", 2);
        assertThat(first.locks()).map(DocumentLock::id).containsExactly("b:1", "b:2");
        onA().unlock("b:2", ALICE);
        DocumentLockPage last = onB().list("b:", first.next().orElseThrow(), 2);
        assertThat(last.locks()).map(DocumentLock::id).containsExactly("b:\uffff", "b:😀");
        assertThat(last.next()).isEmpty();
        assertThat(onB().list("b%", 10).locks())
                .containsExactly(onA().find("b%").orElseThrow());
    }

    @Test
    void asksTheStoreForTheSameOnEveryPage() {
        DefaultRegistry node = (DefaultRegistry) b();
        String store = node.admin().storeStatus().map(StoreStatus::store).orElse("memory");
        int size = Integer.getInteger(
                "documents.paging.size", List.of("memory", "redis").contains(store) ? 100_000 : 3000);
        fill(size);
        List<Integer> scans = new ArrayList<>();
        DocumentLocks docs = new DefaultDocumentLocks(node.engine(), new OnlyScans(node.records(), scans), true, null);
        List<Long> micros = new ArrayList<>();
        int seen = 0;
        for (String after = ""; after != null; ) {
            scans.clear();
            long start = System.nanoTime();
            DocumentLockPage page = docs.list("many:", after, PAGE);
            micros.add((System.nanoTime() - start) / 1000);
            assertThat(scans).containsExactly(PAGE + 1);
            assertThat(page.locks()).hasSize(Math.min(PAGE, size - seen));
            for (DocumentLock lock : page.locks()) {
                assertThat(lock.id()).isEqualTo(id(seen++));
            }
            after = page.next().orElse(null);
        }
        assertThat(seen).isEqualTo(size);
        int quarter = Math.max(1, micros.size() / 4);
        System.out.println(String.format(
                "%s: %d locks, median page of %d: %d us in the first quarter, %d us in the last",
                store,
                size,
                PAGE,
                median(micros.subList(0, quarter)),
                median(micros.subList(micros.size() - quarter, micros.size()))));
    }

    /** Copies one real lock in batches, which is many times faster than taking each. */
    private void fill(int size) {
        onA().lock(DOC, ALICE);
        List<Entry> lock = stored();
        Records records = records();
        for (int from = 0; from < size; from += PAGE) {
            IntStream.range(from, Math.min(size, from + PAGE))
                    .mapToObj(i -> records.edit(new Edit("d:" + id(i), StoreRecord.ABSENT, List.of(), lock, List.of())))
                    .toList()
                    .forEach(Waits::done);
        }
    }

    private static String id(int index) {
        return "many:" + (100_000_000 + index);
    }

    private static long median(List<Long> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    /** Notes the limit of each scan, and lets nothing else through. */
    private record OnlyScans(Records records, List<Integer> limits) implements Records {
        @Override
        public long lastLimit() {
            return Waits.LIMIT.toNanos();
        }

        @Override
        public CompletableFuture<ReadReply> scan(String prefix, String after, int limit) {
            limits.add(limit);
            return records.scan(prefix, after, limit);
        }

        @Override
        public CompletableFuture<ReadReply> read(List<String> keys) {
            throw new AssertionError("A page read " + keys);
        }

        @Override
        public CompletableFuture<WriteReply.Result> edit(Edit edit) {
            throw new AssertionError("A page edited " + edit.key());
        }

        @Override
        public void close() {}
    }
}
