package io.namedlocks.internal;

import io.namedlocks.store.LockStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the library's static initializers at start-up. A class whose initializer meets a full heap stays broken for as long
 * as the JVM lives, and the classes that deal with a failure would be first used just then.
 */
final class Initializers {
    /** Every class that has one, under {@code io.namedlocks}. A test keeps the list complete. */
    static final String CLASSES = """
            LockListener$WaitOutcome LockLostException$Reason LockMode documents.DocumentLockListener$1
            documents.DocumentLockListener$Operation documents.DocumentLockListener$Outcome
            documents.DocumentLockOptions documents.LockHolder$Kind internal.JdkLocks internal.cluster.ClusterDeadlocks
            internal.cluster.ClusterQueue internal.cluster.ClusterTicket$Stage internal.cluster.Inspection
            internal.cluster.Lease internal.cluster.Node internal.cluster.Poller internal.cluster.Session
            internal.cluster.Timing internal.cluster.Writer internal.documents.DocumentEntry
            internal.documents.DocumentEntry$1 internal.documents.DocumentEntry$Kind
            internal.documents.DocumentListeners internal.documents.DocumentRecords internal.engine.Blocking
            internal.engine.Engine internal.engine.Engine$1 internal.engine.Hold internal.engine.LockTable$Admission
            internal.engine.Loss$1 internal.engine.Messages$Recent internal.engine.NameQueue internal.engine.Recovery
            internal.engine.ThreadHolds internal.engine.UnfinishedWork internal.engine.Wait internal.leaders.Candidate
            internal.leaders.Elections internal.leaders.RoundCall internal.leaders.RoundRecord internal.leaders.Schedule
            internal.leaders.Interval internal.leaders.Timetable internal.memory.LocalRecords internal.memory.RecordMap
            internal.time.SystemScheduler spi.Guard$Caller spi.LockAdmin$Kind spi.RoundListener$Outcome spi.Transactions
            store.HostNames store.WriteReply$Outcome store.WriteReply$Status store.jdbc.Connector store.jdbc.Database
            store.jdbc.DedicatedConnection store.jdbc.Schema store.jdbc.Statements store.jdbc.WakeUpListener
            store.jdbc.WriteText store.jdbc.WriteText$Kind store.jdbc.Writes store.redis.Connector store.redis.Failures
            store.redis.Leases store.redis.OwnClient store.redis.Quorum store.redis.Replicas store.redis.Replicas$Answer
            store.redis.Replicas$State store.redis.Script store.redis.ServerInfo store.redis.Subscription
            """;

    /** What a JDBC store's first failure would initialize in the JDK and in PostgreSQL's driver. */
    private static final String OF_SQL_FAILURES =
            "java.sql.SQLException org.postgresql.util.GT org.postgresql.util.PSQLState org.postgresql.util.ServerErrorMessage";

    private Initializers() {}

    /** Leaves out the other stores, whose clients may be absent. */
    static void runFor(@Nullable LockStore store) {
        String own = store == null ? "" : store.getClass().getPackageName();
        for (String name : CLASSES.strip().split("\\s+", -1)) {
            String type = "io.namedlocks." + name;
            if (!name.matches("store\\.\\w+\\..*")
                    || type.substring(0, type.lastIndexOf('.')).equals(own)) {
                initialize(type);
            }
        }
        if (own.equals("io.namedlocks.store.jdbc")) {
            List.of(OF_SQL_FAILURES.split(" ", -1)).forEach(Initializers::initialize);
        }
    }

    private static void initialize(String type) {
        try {
            Class.forName(type);
        } catch (ClassNotFoundException absent) {
            // The driver is another, or this is a native image, which finds no class by its name.
        }
    }
}
