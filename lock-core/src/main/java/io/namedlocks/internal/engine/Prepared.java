package io.namedlocks.internal.engine;

import io.namedlocks.Attempt;
import io.namedlocks.LockBody;
import io.namedlocks.spi.Guard;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.PreparedRequest;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A request as frameworks run it, with its own names or with others. */
public record Prepared(Request request, boolean ifAvailable) implements PreparedRequest, Guard {
    @Override
    public Guard forName(String name) {
        return new Prepared(request.forName(LockNames.check(name)), ifAvailable);
    }

    @Override
    public Guard forNames(Collection<String> names, Map<String, Integer> permits) {
        Options all = permits.isEmpty() ? request.options : request.options.with(copy -> copy.permitsByName = permits);
        return new Prepared(new Request(all, Request.ordered(names)), ifAvailable);
    }

    @Override
    public <T extends @Nullable Object, E extends Throwable> Attempt<T> call(LockBody<T, E> body) throws E {
        return ifAvailable ? request.callIfAvailable(body) : Attempt.of(request.call(body));
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<Attempt<T>> callAsync(
            Caller caller, LockBody<? extends CompletionStage<T>, ?> body) {
        return AsyncCall.call(request, ifAvailable, true, caller, body);
    }

    @Override
    public List<String> names() {
        return request.names;
    }

    @Override
    public String skipReason() {
        return "it could not have lock "
                + (names().size() == 1
                        ? Messages.describe(request.options.engine, names().get(0))
                        : LockNames.quote(names()));
    }
}
