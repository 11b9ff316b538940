package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.failure;
import static io.namedlocks.contract.Waits.onThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.LockAbortedException;
import io.namedlocks.LockLostException.Reason;
import io.namedlocks.LockRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Closing a registry: what is refused, what may finish, and what is released. */
abstract class ShutdownTopic extends Topic {

    @Test
    void refusesNewRequestsAbortsWaitersAndLetsARunningBodyFinish() {
        nodes.configure(builder -> builder.shutdownGrace(Waits.LIMIT));
        LockRequest request = b().request(NAME);
        CompletableFuture<HeldLock> started = new CompletableFuture<>();
        CompletableFuture<String> work = new CompletableFuture<>();
        var body = onThread(
                "body",
                () -> request.call(lock -> {
                    started.complete(lock);
                    return done(work);
                }));
        done(started);
        var waiters = List.of(request.acquireAsync(), onThread("waiter", request.waitForever()::acquire));
        awaitWaiters(NAME, 2);

        var closing = onThread("closer", Executors.callable(b()::close));
        assertThat(waiters).allSatisfy(waiter -> assertThat(failure(waiter)).isInstanceOf(LockAbortedException.class));
        assertThatThrownBy(() -> b().request("free").run(Topic::never)).isInstanceOf(LockAbortedException.class);
        assertThatThrownBy(() -> b().request("free").runIfAvailable(Topic::never))
                .isInstanceOf(LockAbortedException.class);
        assertThat(failure(b().request("free").acquireAsync())).isInstanceOf(LockAbortedException.class);
        assertThat(done(started).isHeld()).isTrue();
        assertThat(closing).isNotDone();

        work.complete("finished");
        assertThat(done(body)).isEqualTo("finished");
        done(closing);
        b().close();
    }

    @Test
    void doesNotGrantAWaiterBecauseTheOneAheadOfItWasAborted() {
        HeldLock reader = hold(b().request(NAME).shared());
        var waiters =
                List.of(queue(b().request(NAME)), b().request(NAME).shared().callAsync(Topic::never));
        nodes.settle();
        b().close();
        assertThat(waiters).allSatisfy(waiter -> assertThat(failure(waiter)).isInstanceOf(LockAbortedException.class));
        reader.close();
    }

    @Test
    void abortsALongQueueBehindAWaiterThatHasOneOfItsNames() {
        HeldLock blocker = hold(b().request("second"));
        var partial = b().request("first", "second").acquireAsync();
        awaitWaiters("second", 1);
        var waiters =
                Stream.generate(b().request("first")::acquireAsync).limit(3000).toList();
        b().close();
        assertThat(failure(partial)).isInstanceOf(LockAbortedException.class);
        assertThat(waiters).allMatch(waiter -> failure(waiter) instanceof LockAbortedException);
        blocker.close();
    }

    @Test
    void takesTheLockFromAHolderThatOutstaysTheGracePeriod() {
        nodes.configure(builder -> builder.shutdownGrace(SHORT));
        a().query();
        HeldLock holder = hold(b().request(NAME));
        b().close();
        assertThat(holder.isHeld()).isFalse();
        assertThat(done(holder.lost()).reason()).isEqualTo(Reason.SHUTDOWN);
        holder.close();
    }
}
