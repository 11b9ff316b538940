package io.namedlocks.store.redis;

import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One question to several servers at once, so that one that hangs delays nothing. */
final class Quorum<T> {
    static final Duration PATIENCE = Duration.ofSeconds(4);

    private final CompletableFuture<List<T>> result = new CompletableFuture<>();
    private final List<T> answers = new ArrayList<>();
    private final Predicate<List<T>> enough;
    private int open;

    private Quorum(int servers, Predicate<List<T>> enough) {
        this.open = servers;
        this.enough = enough;
    }

    /** Gives the answers once they are enough, or all are in. Fails if no server answers. */
    static <T> CompletableFuture<List<T>> ask(
            List<RedisURI> servers, Function<RedisURI, T> question, Predicate<List<T>> enough, Executor threads) {
        Quorum<T> poll = new Quorum<>(servers.size(), enough);
        for (RedisURI server : servers) {
            RedisURI impatient = RedisURI.builder(server).withTimeout(PATIENCE).build();
            var unused = CompletableFuture.supplyAsync(() -> question.apply(impatient), threads)
                    .whenComplete(poll::take);
        }
        return poll.result;
    }

    private synchronized void take(T answer, @Nullable Throwable failure) {
        open--;
        if (failure == null) {
            answers.add(answer);
        } else if (open == 0 && answers.isEmpty()) {
            result.completeExceptionally(failure);
        }
        if (!answers.isEmpty() && (open == 0 || enough.test(answers))) {
            result.complete(List.copyOf(answers));
        }
    }
}
