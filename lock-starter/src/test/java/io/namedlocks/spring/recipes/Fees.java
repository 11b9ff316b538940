package io.namedlocks.spring.recipes;

import io.namedlocks.spring.NamedLock;
import java.util.Set;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

class Fees {
    private final JdbcTemplate jdbc;

    Fees(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @NamedLock(name = "account:#{#ids}", timeout = "1m")
    @Transactional
    public void charge(Set<Long> ids, long fee) {
        for (long id : ids) {
            long cents = jdbc.queryForObject("SELECT cents FROM account WHERE id = ?", Long.class, id);
            jdbc.update("UPDATE account SET cents = ? WHERE id = ?", Math.max(0, cents - fee), id);
        }
    }
}
