package io.namedlocks.spring.recipes;

import io.namedlocks.spring.NamedLock;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.messaging.handler.annotation.Header;
import org.springframework.messaging.handler.annotation.Payload;
import org.springframework.transaction.annotation.Transactional;

class Deposits {
    private final JdbcTemplate jdbc;

    Deposits(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @JmsListener(destination = "deposits", concurrency = "4")
    @NamedLock("account:#{#account}")
    @Transactional
    public void onDeposit(@Payload long cents, @Header long account, @Header String depositId) {
        if (jdbc.queryForObject("SELECT COUNT(*) FROM deposit WHERE id = ?", Long.class, depositId) > 0) {
            return; // delivered before
        }
        jdbc.update("INSERT INTO deposit (id) VALUES (?)", depositId);
        long balance = jdbc.queryForObject("SELECT cents FROM account WHERE id = ?", Long.class, account);
        jdbc.update("UPDATE account SET cents = ? WHERE id = ?", balance + cents, account);
    }
}
