package io.namedlocks.spring.recipes;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.spring.NamedLock;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.resilience.annotation.Retryable;

class Invoices {
    /** A payment provider, which answers a repeated key with the first call's receipt. */
    interface Payments {
        String charge(String idempotencyKey);
    }

    private final JdbcTemplate jdbc;
    private final Payments payments;

    Invoices(JdbcTemplate jdbc, Payments payments) {
        this.jdbc = jdbc;
        this.payments = payments;
    }

    @Retryable(includes = LockLostException.class, delay = 100)
    @NamedLock(name = "invoice:#{#id}", interruptOnLoss = false)
    public void collect(long id) {
        long token = HeldLock.current().orElseThrow().token();
        String claim = "UPDATE invoice SET fence = ? WHERE id = ? AND fence <= ? AND receipt IS NULL";
        if (jdbc.update(claim, token, id, token) == 0) {
            return; // paid already, or a later holder has taken over
        }
        String receipt = payments.charge("invoice-" + id);
        jdbc.update("UPDATE invoice SET receipt = ? WHERE id = ? AND fence = ?", receipt, id, token);
    }
}
