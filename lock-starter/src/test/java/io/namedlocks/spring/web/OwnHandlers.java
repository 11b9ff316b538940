package io.namedlocks.spring.web;

import io.namedlocks.LockUnavailableException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** The manual's examples. */
final class OwnHandlers {
    private OwnHandlers() {}

    @RestControllerAdvice
    static class Duplicates {
        @ExceptionHandler(LockUnavailableException.class)
        ProblemDetail duplicate() {
            return ProblemDetail.forStatusAndDetail(HttpStatus.TOO_MANY_REQUESTS, "This order is being paid already.");
        }
    }

    @RestControllerAdvice
    static class CatchAll {
        @ExceptionHandler
        ErrorResponse anything(Exception failure) {
            return LockProblems.responseTo(failure)
                    .orElseGet(() -> ErrorResponse.create(failure, HttpStatus.INTERNAL_SERVER_ERROR, "Sorry."));
        }
    }
}
