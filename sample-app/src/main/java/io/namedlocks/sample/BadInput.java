package io.namedlocks.sample;

import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Answers bad input, such as a name that is too long. The starter answers the lock exceptions. */
@RestControllerAdvice
class BadInput {
    @ExceptionHandler
    ProblemDetail refuse(IllegalArgumentException failure) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, failure.getMessage());
    }
}
