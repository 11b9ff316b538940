package io.namedlocks.sample.drafts;

import io.namedlocks.documents.DocumentLockEvent;
import java.io.IOException;
import java.util.Optional;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Who broke whose check-out. Only the node where it happens gets the event, so the others read it from the database. */
@Repository
class Breaks {
    private final JdbcClient jdbc;

    Breaks(JdbcClient jdbc) throws IOException {
        this.jdbc = jdbc;
        Tables.create(jdbc, "breaks.sql");
    }

    @EventListener
    void note(DocumentLockEvent.Broken event) {
        jdbc.sql("INSERT INTO breaks (document, holder, broken_by) VALUES (?, ?, ?)")
                .params(
                        event.lock().id(),
                        event.lock().lockedBy(),
                        event.brokenBy().name())
                .update();
    }

    /** Who broke the user's latest check-out of the document, if anybody did. */
    Optional<String> brokenBy(String document, String user) {
        return jdbc.sql("SELECT MAX(broken_by) FROM breaks WHERE document = ? AND holder = ?")
                .params(document, user)
                .query(String.class)
                .optional();
    }

    void forget(String document, String user) {
        jdbc.sql("DELETE FROM breaks WHERE document = ? AND holder = ?")
                .params(document, user)
                .update();
    }
}
