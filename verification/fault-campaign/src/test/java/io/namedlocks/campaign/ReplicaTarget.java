package io.namedlocks.campaign;

import io.namedlocks.testservers.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/** A Redis primary and a replica, without persistence or Sentinels, as an operator maintains them. */
final class ReplicaTarget implements Target {
    private final List<IntConsumer> listeners = new ArrayList<>();
    private volatile RedisServer primary = RedisServer.started();
    private volatile RedisServer replica = primary.startReplica(primary.port());

    /** Whether {@link #replica} is the old primary, which has not been told of the promotion. */
    private volatile boolean promoted;

    @Override
    public List<Integer> ports() {
        return List.of(primary.port());
    }

    @Override
    public String address(List<Integer> through) {
        return "redis://" + primary.host() + ":" + through.get(0);
    }

    @Override
    public void onMove(IntConsumer listener) {
        listeners.add(listener);
    }

    @Override
    public void prepare() {
        if (promoted) {
            promoted = false;
            replaceReplica();
        }
        primary.awaitReplica(replica);
    }

    @Override
    public List<Fault> faults() {
        return List.of(
                new Fault("replace replica", Cost.NOTHING, length -> replaceReplica()),
                Target.outage("restart store empty", Cost.EVERYTHING, () -> primary.kill(), () -> primary.start()),
                Target.outage("patch replica", Cost.NOTHING, () -> replica.stop("TERM"), () -> replica.start()),
                new Fault("promote replica beside its primary", Cost.LAST_CHANGES, length -> promote()));
    }

    private void replaceReplica() {
        RedisServer old = replica;
        replica = primary.startReplica(primary.port());
        old.close();
    }

    private void promote() {
        RedisServer next = replica;
        next.promote();
        replica = primary;
        primary = next;
        promoted = true;
        listeners.forEach(listener -> listener.accept(next.port()));
    }

    @Override
    public List<String> leftovers() {
        return RedisTarget.leftovers(primary);
    }

    @Override
    public int connections() {
        return Integer.parseInt(primary.info("connected_clients"));
    }

    @Override
    public void close() {
        replica.close();
        primary.close();
    }
}
