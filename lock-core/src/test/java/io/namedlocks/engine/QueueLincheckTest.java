package io.namedlocks.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.testservers.JavaProcess;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueueLincheckTest {

    /** In a JVM of its own, because Lincheck rewrites the JDK's classes under every other test's threads. */
    @Test
    void noInterleavingOfTheRacesBreaksARule() {
        try (JavaProcess jvm = JavaProcess.main(QueueRaces.class)
                .args("5", "60")
                .jvmOptions("-XX:+EnableDynamicAgentLoading", "-XX:+IgnoreUnrecognizedVMOptions")
                .jvmOptions(Stream.of("lang", "util", "util.concurrent")
                        .map(name -> "--add-opens=java.base/java." + name + "=ALL-UNNAMED")
                        .toArray(String[]::new))
                .start()) {
            assertThat(jvm.awaitExit()).as(jvm::output).isZero();
            assertThat(jvm.output()).contains("no violation");
        }
    }
}
