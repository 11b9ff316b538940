package io.namedlocks.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.namedlocks.DeadlockException;
import io.namedlocks.LockAbortedException;
import io.namedlocks.LockLostException;
import io.namedlocks.LockStoreException;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.LockUnavailableException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.context.TestComponent;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

class LockProblemsTest {
    @RestController
    @TestComponent
    record Failing(RuntimeException failure) {
        @GetMapping("/")
        void fail() {
            throw failure;
        }
    }

    static List<Arguments> failures() {
        return List.of(
                arguments(new LockTimeoutException("why"), 503),
                arguments(new LockUnavailableException("why"), 503),
                arguments(new LockStoreException("why", null), 503),
                arguments(new LockAbortedException("why", null), 503),
                arguments(new LockLostException("why", LockLostException.Reason.EVICTED), 409),
                arguments(new DeadlockException("why", List.of()), 409));
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aLockFailureIsAProblemThatInvitesARetry(RuntimeException failure, int status) {
        MockMvcTester mvc = MockMvcTester.of(
                List.of(new Failing(failure)),
                builder -> builder.setControllerAdvice(new LockProblems()).build());
        assertThat(mvc.get().uri("/"))
                .hasStatus(status)
                .hasHeader("Retry-After", "1")
                .hasContentType("application/problem+json")
                .bodyJson()
                .extractingPath("detail")
                .isEqualTo("why");
    }
}
