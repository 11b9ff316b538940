package io.namedlocks.spring.web;

import static org.springframework.http.HttpStatus.CONFLICT;
import static org.springframework.http.HttpStatus.LOCKED;
import static org.springframework.http.HttpStatus.SERVICE_UNAVAILABLE;

import io.namedlocks.DeadlockException;
import io.namedlocks.LockAbortedException;
import io.namedlocks.LockLostException;
import io.namedlocks.LockStoreException;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.NamedLockException;
import io.namedlocks.documents.DocumentChangedException;
import io.namedlocks.documents.NotHolderException;
import io.namedlocks.store.StoreSetupException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ResponseStatus;

/**
 * The problem responses (RFC 9457) for lock exceptions. The starter sends them wherever the application has no handler of its
 * own, and a handler that catches every exception can ask for them here. They have fixed texts, because an exception's message
 * names locks, users and nodes.
 */
public final class LockProblems {
    private static final Log LOG = LogFactory.getLog(LockProblems.class);

    private record Problem(
            Class<? extends NamedLockException> type, HttpStatus status, boolean retry, String code, String detail) {}

    private static final List<Problem> PROBLEMS = List.of(
            new Problem(
                    LockTimeoutException.class,
                    SERVICE_UNAVAILABLE,
                    true,
                    "lock-timeout",
                    "The resource is busy. Try again shortly."),
            new Problem(
                    LockStoreException.class,
                    SERVICE_UNAVAILABLE,
                    true,
                    "lock-store-unavailable",
                    "The service is not available at the moment. Try again shortly."),
            new Problem(
                    LockAbortedException.class,
                    SERVICE_UNAVAILABLE,
                    true,
                    "lock-aborted",
                    "The request was stopped before its work began. Try again shortly."),
            new Problem(
                    LockUnavailableException.class,
                    CONFLICT,
                    false,
                    "lock-unavailable",
                    "Another request is working on the resource, so this one was not carried out."),
            new Problem(
                    DeadlockException.class,
                    CONFLICT,
                    true,
                    "deadlock",
                    "The request conflicted with another one, and did not finish."),
            new Problem(
                    LockLostException.class,
                    CONFLICT,
                    true,
                    "lock-lost",
                    "The request lost its hold on the resource, and may not have finished."),
            new Problem(
                    DocumentChangedException.class,
                    CONFLICT,
                    false,
                    "document-changed",
                    "The document has changed since you read it."),
            new Problem(
                    NotHolderException.class,
                    LOCKED,
                    false,
                    "document-not-held",
                    "You do not have the document checked out."));

    private LockProblems() {}

    /**
     * The response for the outermost lock exception among a failure and its causes, whose message is then logged. Empty if there
     * is none, if it reports a mistake in the application's set-up or code, or if an exception around it has a status of its own.
     */
    public static Optional<ErrorResponse> responseTo(Throwable failure) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = failure;
                cause != null && seen.add(cause) && !hasStatus(cause);
                cause = cause.getCause()) {
            if (cause instanceof NamedLockException found) {
                return PROBLEMS.stream()
                        .filter(problem -> problem.type().isInstance(found) && !(found instanceof StoreSetupException))
                        .findFirst()
                        .map(problem -> respond(problem, found));
            }
        }
        return Optional.empty();
    }

    private static boolean hasStatus(Throwable failure) {
        return failure instanceof ErrorResponse
                || AnnotatedElementUtils.hasAnnotation(failure.getClass(), ResponseStatus.class);
    }

    private static ErrorResponse respond(Problem problem, NamedLockException failure) {
        String message = "Answering " + problem.status().value() + " to " + failure;
        ErrorResponse.Builder response = ErrorResponse.builder(failure, problem.status(), problem.detail())
                .property("code", problem.code());
        if (problem.retry()) {
            LOG.warn(message);
            response.header(HttpHeaders.RETRY_AFTER, "1");
        } else {
            LOG.debug(message);
        }
        return response.build();
    }
}
