package io.namedlocks.spring.recipes;

import io.namedlocks.spring.NamedLock;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

class Accounts {
    private final JdbcTemplate jdbc;

    Accounts(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @NamedLock("account:#{#from}")
    @NamedLock("account:#{#to}")
    @Transactional
    public void transfer(long from, long to, long cents) {
        if (cents <= 0 || balance(from) < cents) {
            throw new IllegalArgumentException("Account " + from + " can't pay " + cents);
        }
        setBalance(from, balance(from) - cents);
        setBalance(to, balance(to) + cents);
    }

    public long balance(long id) {
        return jdbc.queryForObject("SELECT cents FROM account WHERE id = ?", Long.class, id);
    }

    private void setBalance(long id, long cents) {
        jdbc.update("UPDATE account SET cents = ? WHERE id = ?", cents, id);
    }
}
