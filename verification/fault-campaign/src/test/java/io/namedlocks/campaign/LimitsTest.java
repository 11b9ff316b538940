package io.namedlocks.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.testservers.JavaProcess;
import io.namedlocks.testservers.RedisServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class LimitsTest {
    @Test
    void inMemoryEachLimitIsReachedAndThenRefusedInA256MbHeap() {
        run("memory");
    }

    @Test
    void onRedisEachLimitIsReachedAndThenRefusedInA256MbHeap() {
        try (RedisServer server = RedisServer.started()) {
            // Sits out the namespace's first pause under a short lease.
            try (NamedLockRegistry first =
                    Stores.registry(server.uri()).timeout(Duration.ofMinutes(1)).build()) {
                first.request("first").acquire().close();
            }
            run(server.uri());
        }
    }

    private static void run(String address) {
        try (JavaProcess process = JavaProcess.main(LimitsMain.class)
                .jvmOptions("-Xmx256m", "-XX:+ExitOnOutOfMemoryError")
                .args(address)
                .start()) {
            assertThat(process.awaitExit()).as(process.output()).isZero();
            System.out.println(address + "\n" + process.output());
        }
    }
}
