package io.namedlocks.sample.drafts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.springframework.core.io.ClassPathResource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Stands in for a migration tool. */
final class Tables {
    private Tables() {}

    static void create(JdbcClient jdbc, String script) throws IOException {
        String createTable = new ClassPathResource(script).getContentAsString(UTF_8);
        try {
            jdbc.sql(createTable).update();
        } catch (DataAccessException raced) {
            // PostgreSQL fails one of two processes that create the table at the same moment.
            jdbc.sql(createTable).update();
        }
    }
}
