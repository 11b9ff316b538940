package io.namedlocks.internal;

import io.namedlocks.store.LockStore;
import org.jspecify.annotations.Nullable;

/**
 * Runs static initializers at start-up. A class whose initializer meets a full heap stays broken for as long as the JVM lives,
 * and the classes that deal with a failure would be first used just then.
 *
 * <p>A name that starts with a dot is the library's own, and a test keeps those complete. The others are chosen from
 * what {@code -Xlog:class+init} shows a worker of the fault campaign to initialize after its start. Logging is left out.
 */
final class Initializers {
    static final String COMMON = """
            .LockListener$WaitOutcome .LockLostException$Reason .LockMode .documents.DocumentLockListener$1
            .documents.DocumentLockListener$Operation .documents.DocumentLockListener$Outcome .documents.DocumentLockOptions
            .documents.LockHolder$Kind .internal.JdkLocks .internal.cluster.ClusterDeadlocks .internal.cluster.ClusterQueue
            .internal.cluster.ClusterTicket$Stage .internal.cluster.Inspection .internal.cluster.Lease .internal.cluster.Node
            .internal.cluster.Pace .internal.cluster.Poller .internal.cluster.Session .internal.cluster.Timing
            .internal.documents.DocumentEntry .internal.documents.DocumentEntry$1 .internal.documents.DocumentEntry$Kind
            .internal.documents.DocumentListeners .internal.documents.DocumentRecords .internal.engine.Blocking
            .internal.engine.Engine .internal.engine.Engine$1 .internal.engine.Hold .internal.engine.LockTable$Admission
            .internal.engine.Loss$1 .internal.engine.Messages$Recent .internal.engine.NameQueue .internal.engine.Recovery
            .internal.engine.ThreadHolds .internal.engine.UnfinishedWork .internal.engine.Wait .internal.leaders.Candidate
            .internal.leaders.Elections .internal.leaders.RoundCall .internal.leaders.RoundRecord .internal.leaders.Schedule
            .internal.leaders.Interval .internal.leaders.Timetable .internal.memory.LocalRecords .internal.memory.RecordMap
            .internal.time.SystemScheduler .spi.Guard$Caller .spi.LockAdmin$Kind .spi.RoundListener$Outcome .spi.Transactions
            .store.HostNames .store.WriteReply$Outcome .store.WriteReply$Status
            java.lang.ClassValue$ClassValueMap java.lang.StrictMath java.lang.System$Logger$Level
            java.lang.invoke.DirectMethodHandle$EnsureInitialized java.lang.invoke.MethodHandleImpl$2
            java.lang.invoke.MethodHandleImpl$ArrayAccessor java.lang.invoke.MethodHandleImpl$CountingWrapper
            java.lang.invoke.MethodHandleImpl$Makers java.lang.runtime.ObjectMethods java.time.Clock java.time.Instant$1
            java.util.Base64$Decoder java.util.Formatter java.util.Formatter$Flags java.util.OptionalInt
            java.util.OptionalLong java.util.StringJoiner java.util.UUID$Holder java.util.concurrent.atomic.AtomicReference
            java.util.stream.FindOps$FindSink$OfInt java.util.stream.MatchOps$MatchKind java.util.stream.WhileOps
            jdk.internal.math.FDBigInteger jdk.internal.math.FormattedFloatingDecimal
            jdk.internal.math.FormattedFloatingDecimal$2 sun.invoke.util.ValueConversions
            """;

    static final String REDIS = """
            .store.redis.Connector .store.redis.Failures .store.redis.Leases .store.redis.OwnClient .store.redis.Quorum
            .store.redis.Replicas .store.redis.Replicas$Answer .store.redis.Replicas$State .store.redis.Script
            .store.redis.ServerInfo .store.redis.Subscription
            io.netty.buffer.SimpleLeakAwareByteBuf io.netty.channel.group.ChannelMatchers
            io.netty.util.concurrent.ImmediateEventExecutor io.netty.util.internal.logging.AbstractInternalLogger$1
            reactor.core.Exceptions reactor.core.publisher.Operators$EmptySubscription
            """;

    static final String JDBC = """
            .store.jdbc.Connector .store.jdbc.Database .store.jdbc.DedicatedConnection .store.jdbc.Schema
            .store.jdbc.Statements .store.jdbc.WakeUpListener .store.jdbc.WriteText .store.jdbc.WriteText$Kind
            .store.jdbc.Writes
            java.sql.SQLException org.mariadb.jdbc.message.client.PingPacket org.mariadb.jdbc.message.server.ErrorPacket
            org.postgresql.util.GT org.postgresql.util.NumberParser org.postgresql.util.PGbytea org.postgresql.util.PSQLState
            org.postgresql.util.ServerErrorMessage
            """;

    private Initializers() {}

    static void runFor(@Nullable LockStore store) {
        String classes = COMMON
                + switch (store == null ? "" : String.valueOf(store.name())) {
                    case "redis" -> REDIS;
                    case "jdbc" -> JDBC;
                    default -> "";
                };
        for (String name : classes.strip().split("\\s+", -1)) {
            try {
                Class.forName(name.startsWith(".") ? "io.namedlocks" + name : name);
            } catch (ClassNotFoundException | NoClassDefFoundError absent) {
                // The JDK or the client is another, or this is a native image, which finds no class by name.
            }
        }
    }
}
