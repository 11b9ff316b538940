package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.eventually;
import static io.namedlocks.contract.Waits.failure;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.LockBody;
import io.namedlocks.LockLostException;
import io.namedlocks.LockRequest;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** The async forms. */
abstract class AsyncTopic extends Topic {
    private final CompletableFuture<HeldLock> started = new CompletableFuture<>();
    private final CompletableFuture<String> work = new CompletableFuture<>();

    private CompletionStage<String> body(HeldLock lock) {
        started.complete(lock);
        return work;
    }

    @Test
    void holdsUntilTheBodysStageEnds() {
        var call = a().request(NAME).callAsync(this::body);
        done(started);
        assertThat(done(b().request(NAME).callIfAvailableAsync(Topic::never)).skipped())
                .isTrue();
        work.complete("result");
        assertThat(done(call)).isEqualTo("result");
        assertThat(done(b().request(NAME).callIfAvailableAsync(this::body)).value())
                .isEqualTo("result");
    }

    @Test
    void releasesBeforeItReportsAnyFailureOfTheBody() {
        IOException thrown = new IOException("checked");
        LockRequest request = a().request(NAME);
        assertThat(failure(request.callAsync(lock -> failedFuture(thrown)))).isSameAs(thrown);
        assertThat(isFree(b(), NAME)).isTrue();
        assertThat(failure(request.callAsync(lock -> {
                    throw thrown;
                })))
                .isSameAs(thrown);
        assertThat(isFree(b(), NAME)).isTrue();
        assertThat(failure(request.callAsync(lock -> null))).isInstanceOf(NullPointerException.class);
        assertThat(isFree(b(), NAME)).isTrue();
    }

    @Test
    void neverFreesANameUnderARunningBodyOnCancellation() {
        var call = a().request(NAME).callAsync(this::body);
        done(started);
        var next = queue(b().request(NAME));
        call.cancel(true);
        assertWaiting(next);
        assertThat(done(started).isHeld()).isTrue();
        work.complete("late");
        done(next).close();
    }

    @Test
    void leaksNoHandleWhenCancellationRacesWithTheGrant() {
        for (int round = 0; round < 20; round++) {
            HeldLock holder = hold(a().request(NAME));
            var waiter = node(round).request(NAME).acquireAsync();
            holder.closeAsync();
            if (!waiter.cancel(false)) {
                done(waiter).close();
            }
        }
        eventually(() -> assertThat(isFree(b(), NAME)).isTrue());
    }

    @Test
    void runsABodyOnNeitherTheAskingNorTheReleasingThread() {
        LockBody<CompletionStage<Thread>, RuntimeException> where = lock -> completedFuture(Thread.currentThread());
        assertThat(done(a().request(NAME).callAsync(where))).isNotSameAs(Thread.currentThread());
        HeldLock holder = hold(a().request(NAME));
        var call = a().request(NAME).callAsync(where);
        holder.close();
        assertThat(done(call)).isNotSameAs(Thread.currentThread());
    }

    @Test
    void letsACompletionBlockOnAnotherLock() {
        var nested = a().request(NAME).acquireAsync().thenApply(outer -> {
            try (outer) {
                return a().request("inner").call(HeldLock::name);
            }
        });
        assertThat(done(nested)).isEqualTo("inner");
    }

    @Test
    void endsWithTheLossEvenIfTheBodySucceeds() {
        var call = a().request(NAME).callAsync(this::body);
        done(started);
        hold(b().request(NAME).steal()).close();
        work.complete("result");
        assertThat(failure(call)).isInstanceOf(LockLostException.class);
    }
}
