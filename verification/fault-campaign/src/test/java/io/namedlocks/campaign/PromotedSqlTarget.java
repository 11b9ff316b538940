package io.namedlocks.campaign;

import io.namedlocks.testservers.SqlServer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/** A database whose replica is promoted again and again. The address moves, and the old primary runs on. */
final class PromotedSqlTarget extends SqlTarget {
    private final List<IntConsumer> listeners = new ArrayList<>();

    /** The replica, or after a promotion the old primary. */
    private SqlServer other;

    PromotedSqlTarget(SqlServer first) {
        super(first, "TERM");
    }

    @Override
    public void onMove(IntConsumer listener) {
        listeners.add(listener);
    }

    @Override
    public void prepare() {
        closeOther();
        other = server.startReplica();
    }

    @Override
    public List<Fault> faults() {
        return List.of(new Fault("promote replica beside its primary", Cost.LAST_CHANGES, length -> {
            SqlServer promoted = other;
            server.awaitReplica(promoted);
            promoted.promote();
            other = server;
            server = promoted;
            listeners.forEach(listener -> listener.accept(promoted.port()));
        }));
    }

    private void closeOther() {
        if (other != null) {
            other.close();
        }
    }

    @Override
    public void close() {
        closeOther();
        super.close();
    }
}
