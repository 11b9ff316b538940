package io.namedlocks.store.redis;

import static io.namedlocks.test.StoreNode.get;
import static io.namedlocks.test.StoreNode.nodeless;
import static io.namedlocks.test.StoreNode.put;
import static io.namedlocks.test.StoreNode.remove;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.StoreRecord;
import io.namedlocks.store.UnknownFormatContract;
import io.namedlocks.test.StoreNode;
import io.namedlocks.test.WakingLockStoreContract;
import io.namedlocks.testservers.RedisServer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RedisLockStoreTest extends WakingLockStoreContract implements UnknownFormatContract {
    private final RedisServer redis = RedisServer.shared();

    @Override
    protected LockStore newStore() {
        return TestRedis.store(redis.uri());
    }

    @Override
    protected void prepare(String namespace) {
        TestRedis.skipFirstPause(newStore(), namespace);
    }

    @Override
    public void makeUnreadable(String key) {
        redis.cli("HSET", TestRedis.stateKey(namespace), "k" + key, "2:{\"entries\":[]}");
    }

    @Test
    void onceAllNodesHaveLeftOnlyTheEpochRemains() {
        StoreNode b = node();
        a.apply(new Edit("k", Edit.ANY_VERSION, List.of(), List.of(a.entry("1"), b.entry("2")), List.of(b.id())));
        a.apply(put("document", nodeless("1", a.now() + 60_000)));
        a.apply(remove("document", "1"));
        a.apply(put("round", new Entry("1", a.id(), 0, false, a.now() + 60_000, "p")));
        a.apply(put("free", a.entry("1")));
        a.write(remove("round", "1"), remove("free", "1"), remove("k", "1"));
        get(a.store.leave(a.id()));
        get(b.store.leave(b.id()));

        a.sweep();

        assertThat(redis.cli("KEYS", "*" + namespace + "*")).isEqualTo(TestRedis.stateKey(namespace));
        assertThat(redis.cli("HKEYS", TestRedis.stateKey(namespace)).lines())
                .containsExactlyInAnyOrder(
                        "format",
                        "process",
                        "promotion",
                        "counter",
                        "pause",
                        "lease",
                        "began",
                        "first",
                        "replicas",
                        "addresses",
                        "confirmed");
    }

    @Test
    void aWriteLargerThanLuasArgumentListIsWholeAndItsStampsStayBehindTheClock() {
        List<String> keys = IntStream.range(0, 9000).mapToObj(i -> "k" + i).toList();

        a.write(keys.stream().map(key -> put(key, a.entry("1"))).toArray(Edit[]::new));

        List<StoreRecord> records = get(a.store.read(keys)).records();
        assertThat(records).hasSize(9000).allMatch(record -> record.entries().size() == 1);
        long clock = (a.now() + 1) * 1000;
        assertThat(records).allMatch(record -> record.version() > 0 && record.version() < clock);
    }
}
