package io.namedlocks.spring.recipes;

import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.recipes.Invoices.Payments;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class PaymentController {
    private final JdbcTemplate jdbc;
    private final Payments payments;

    PaymentController(JdbcTemplate jdbc, Payments payments) {
        this.jdbc = jdbc;
        this.payments = payments;
    }

    @PostMapping("/invoices/{id}/payment")
    @NamedLock(name = "invoice:#{#id}", ifAvailable = true)
    @Transactional
    public String pay(@PathVariable long id) {
        String receipt = jdbc.queryForObject("SELECT receipt FROM invoice WHERE id = ?", String.class, id);
        if (receipt == null) {
            receipt = payments.charge("invoice-" + id);
            jdbc.update("UPDATE invoice SET receipt = ? WHERE id = ?", receipt, id);
        }
        return receipt;
    }
}
