package io.namedlocks.spring.web;

import io.namedlocks.spring.NamedLock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Request handlers that take locks, or fail as a test tells them to. */
@RestController
class Orders {
    static final AtomicReference<RuntimeException> FAILURE = new AtomicReference<>();

    @GetMapping("/wait/{id}")
    @NamedLock(name = "order:#{#id}", timeout = "50ms")
    String await(@PathVariable long id) {
        return "paid";
    }

    @GetMapping("/skip/{id}")
    @NamedLock(name = "order:#{#id}", ifAvailable = true)
    String skip(@PathVariable long id) {
        return "paid";
    }

    @GetMapping("/void/{id}")
    @ResponseStatus(HttpStatus.CREATED)
    @NamedLock(name = "order:#{#id}", ifAvailable = true)
    void create(@PathVariable long id) {}

    @GetMapping("/void-future/{id}")
    @NamedLock(name = "order:#{#id}", ifAvailable = true)
    CompletableFuture<Void> createLater(@PathVariable long id) {
        return CompletableFuture.completedFuture(null);
    }

    @GetMapping("/void-mono/{id}")
    @NamedLock(name = "order:#{#id}", ifAvailable = true)
    Mono<Void> createReactively(@PathVariable long id) {
        return Mono.empty();
    }

    @GetMapping("/future/{id}")
    @NamedLock(name = "order:#{#id}", timeout = "50ms")
    CompletableFuture<String> future(@PathVariable long id) {
        return CompletableFuture.completedFuture("paid");
    }

    @GetMapping("/mono/{id}")
    @NamedLock(name = "order:#{#id}", timeout = "50ms")
    Mono<String> mono(@PathVariable long id) {
        return Mono.just("paid");
    }

    @GetMapping(path = "/events/{id}", produces = "text/event-stream")
    @NamedLock(name = "order:#{#id}", timeout = "50ms")
    Flux<String> events(@PathVariable long id) {
        return Flux.just("paid");
    }

    @GetMapping("/fail")
    String fail() {
        throw FAILURE.get();
    }

    @GetMapping("/wrapped")
    CompletableFuture<String> wrapped() {
        return CompletableFuture.supplyAsync(() -> {
            throw new IllegalStateException("secret", new CompletionException(FAILURE.get()));
        });
    }
}
