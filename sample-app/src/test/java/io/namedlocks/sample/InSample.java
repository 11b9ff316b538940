package io.namedlocks.sample;

import io.namedlocks.NamedLockRegistry;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;

/** The base of the tests that share one sample in this JVM. */
@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        properties = {
            "sample.census-period=200ms",
            "sample.notification-period=1s",
            "named-locks.node-name=sample-8080",
            "management.endpoint.namedlocks.access=unrestricted"
        })
abstract class InSample {
    @Autowired
    NamedLockRegistry locks;

    Http http;

    @BeforeEach
    void connect(@LocalServerPort int port) {
        http = new Http(port);
    }

    static ConditionFactory await() {
        return Awaitility.await().atMost(Duration.ofMinutes(1)).pollInSameThread();
    }
}
