package io.namedlocks.spring.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.autoconfigure.NamedLocksAutoConfiguration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** A test with a shared application context, made of what it imports. No test may leave a lock behind. */
@SpringJUnitConfig
@ImportAutoConfiguration({AopAutoConfiguration.class, NamedLocksAutoConfiguration.class})
@TestPropertySource(properties = {"spring.main.cloud-platform=none", "named-locks.shutdown-grace=0s"})
@Timeout(120)
public abstract class LockedApp {
    @Autowired
    protected NamedLockRegistry locks;

    protected List<String> held() {
        return Apps.held(locks);
    }

    @AfterEach
    void leavesNothingBehind() {
        assertThat(Thread.interrupted()).as("interrupted").isFalse();
        Apps.awaitIdle(locks);
    }
}
