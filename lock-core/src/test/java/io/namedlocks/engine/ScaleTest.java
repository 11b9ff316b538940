package io.namedlocks.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.memory.MemoryServer;
import io.namedlocks.internal.time.SystemScheduler;
import io.namedlocks.testservers.JavaProcess;
import io.namedlocks.testservers.Jdks;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScaleTest {

    /** A registry of one process, or a cluster's node on the in-process store. */
    static NamedLockRegistry registry(String kind) {
        return kind.equals("memory")
                ? NamedLockRegistry.inMemory()
                : NamedLockRegistry.builder()
                        .store(new MemoryServer(new SystemScheduler("store-clock")).connect())
                        .namespace("scale")
                        .build();
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory", "cluster"})
    void aMillionDistinctNamesLeaveTheHeapFlat(String kind) {
        try (JavaProcess jvm = footprint(kind, "idle")) {
            assertThat(bytes(jvm, "idle names: ")).isLessThan(300_000);
        }
    }

    @Test
    void aHeldOrWaitingLockTakesUnder300BytesInOneProcess() {
        try (JavaProcess jvm = footprint("memory", "in use")) {
            assertThat(List.of(bytes(jvm, "held: "), bytes(jvm, "waiting: ")))
                    .allMatch(bytes -> bytes > 0 && bytes < 300);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory", "cluster"})
    void tenThousandVirtualThreadsOnOneNameAllFinish(String kind) {
        try (JavaProcess jvm = JavaProcess.main(VirtualThreads.class)
                .java(Jdks.newer())
                .args(kind)
                .start()) {
            assertThat(Integer.parseInt(jvm.awaitLine("counted: "))).isEqualTo(VirtualThreads.THREADS);
        }
    }

    /**
     * The JVM would count as used the garbage that a collection leaves in place, and the empty part of each thread's
     * allocation buffer. Without either, the figures are the same in every run.
     */
    private static JavaProcess footprint(String... args) {
        return JavaProcess.main(Footprint.class)
                .jvmOptions("-XX:MarkSweepAlwaysCompactCount=1", "-XX:-UseTLAB")
                .args(args)
                .start();
    }

    private static long bytes(JavaProcess jvm, String figure) {
        long bytes = Long.parseLong(jvm.awaitLine(figure));
        System.out.println(figure + bytes + " bytes");
        return bytes;
    }
}
