package io.namedlocks.sample;

import io.namedlocks.DeadlockException;
import io.namedlocks.LockAbortedException;
import io.namedlocks.LockLostException;
import io.namedlocks.LockStoreException;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.documents.DocumentChangedException;
import io.namedlocks.documents.NotHolderException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Turns lock exceptions into problem responses. Their messages name nodes and methods: keep those from strangers. */
@RestControllerAdvice
class LockProblems {
    @ExceptionHandler({LockTimeoutException.class, LockUnavailableException.class})
    ErrorResponse busy(RuntimeException failure) {
        return tryAgain(failure, HttpStatus.SERVICE_UNAVAILABLE, "The lock is busy");
    }

    @ExceptionHandler({LockStoreException.class, LockAbortedException.class})
    ErrorResponse outOfService(RuntimeException failure) {
        return tryAgain(failure, HttpStatus.SERVICE_UNAVAILABLE, "Locks are out of service");
    }

    @ExceptionHandler
    ErrorResponse lost(LockLostException failure) {
        return tryAgain(failure, HttpStatus.CONFLICT, "The lock was lost");
    }

    @ExceptionHandler
    ErrorResponse deadlock(DeadlockException failure) {
        return tryAgain(failure, HttpStatus.CONFLICT, "Deadlock");
    }

    @ExceptionHandler
    ProblemDetail notHolder(NotHolderException failure) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.LOCKED, failure.getMessage());
    }

    @ExceptionHandler
    ProblemDetail changed(DocumentChangedException failure) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, failure.getMessage());
    }

    /** Such as a name that is too long. */
    @ExceptionHandler
    ProblemDetail badInput(IllegalArgumentException failure) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, failure.getMessage());
    }

    private static ErrorResponse tryAgain(RuntimeException failure, HttpStatus status, String title) {
        return ErrorResponse.builder(failure, status, String.valueOf(failure.getMessage()))
                .title(title)
                .header(HttpHeaders.RETRY_AFTER, "1")
                .build();
    }
}
