package io.namedlocks.sample.drafts;

import java.io.IOException;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The table of drafts. It takes no row lock and checks no version, so that the named lock is all that guards it. */
@Repository
public class DraftRepository {
    private final JdbcClient jdbc;

    DraftRepository(JdbcClient jdbc) throws IOException {
        this.jdbc = jdbc;
        Tables.create(jdbc, "drafts.sql");
    }

    Optional<Draft> find(long id) {
        return jdbc.sql("SELECT version, content FROM drafts WHERE id = ?")
                .param(id)
                .query((row, number) ->
                        new Draft(id, row.getLong(1), row.getString(2).lines().toList()))
                .optional();
    }

    void save(Draft draft) {
        String content = draft.lines().isEmpty() ? "" : String.join("\n", draft.lines()) + "\n";
        jdbc.sql(
                        draft.version() == 1
                                ? "INSERT INTO drafts (version, content, id) VALUES (?, ?, ?)"
                                : "UPDATE drafts SET version = ?, content = ? WHERE id = ?")
                .params(draft.version(), content, draft.id())
                .update();
    }

    /** How many drafts there are. */
    public long count() {
        return jdbc.sql("SELECT COUNT(*) FROM drafts").query(Long.class).single();
    }

    /** Marks the drafts that have changed since the last call, and returns how many they are. */
    public int markNotified() {
        return jdbc.sql("UPDATE drafts SET notified_version = version WHERE notified_version < version")
                .update();
    }
}
