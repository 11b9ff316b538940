package io.namedlocks.spring.recipes;

import io.namedlocks.NamedLockRegistry;
import java.time.Instant;
import java.util.Map;
import java.util.function.UnaryOperator;

/** {@code saved} stands for a table that all nodes share. */
record AccessTokens(NamedLockRegistry locks, Map<String, Token> saved, UnaryOperator<Token> provider) {
    record Token(String value, Instant expiresAt) {
        boolean isFresh() {
            return expiresAt.isAfter(Instant.now().plusSeconds(30));
        }
    }

    public Token tokenFor(String user) {
        Token seen = saved.get(user);
        if (seen.isFresh()) {
            return seen;
        }
        return locks.request("token:" + user).interruptOnLoss(false).call(lock -> {
            Token current = saved.get(user); // somebody may have refreshed it during the wait
            if (current.isFresh()) {
                return current;
            }
            Token refreshed = provider.apply(current);
            saved.put(user, refreshed);
            return refreshed;
        });
    }
}
