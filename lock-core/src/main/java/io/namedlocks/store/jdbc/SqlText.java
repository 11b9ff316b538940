package io.namedlocks.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** One dialect's SQL, from the resource files, with the table prefix in place. */
final class SqlText {
    /** The prefix with which the files are written. */
    static final String DEFAULT_PREFIX = "named_locks_";

    private final String dialect;
    private final String prefix;
    private final Map<String, String> statements = new HashMap<>();

    SqlText(String dialect, String prefix) {
        this.dialect = dialect;
        this.prefix = prefix;
        String[] blocks = (load("statements-" + dialect + ".sql") + load("statements.sql")).split("-- name: ", -1);
        for (int i = 1; i < blocks.length; i++) {
            String[] nameAndSql = blocks[i].split("\n", 2);
            String sql = nameAndSql[1].replaceAll("(?m)^--.*$", "").strip();
            for (Map.Entry<String, String> earlier : statements.entrySet()) {
                sql = sql.replace("{" + earlier.getKey() + "}", earlier.getValue());
            }
            statements.putIfAbsent(nameAndSql[0].strip(), sql); // The dialect's own comes first.
        }
    }

    String get(String name) {
        return Objects.requireNonNull(statements.get(name), name);
    }

    String get(String name, String list) {
        return get(name).replace("{list}", list);
    }

    String prefix() {
        return prefix;
    }

    /** The same SQL for the tables in a schema, whose name is quoted as SQL needs it. */
    SqlText in(String schema) {
        return new SqlText(dialect, schema + "." + prefix);
    }

    String schema() {
        return load(schemaFile());
    }

    /** Where users find the schema. */
    String schemaResource() {
        return SqlText.class.getPackageName().replace('.', '/') + "/" + schemaFile();
    }

    private String schemaFile() {
        return "schema-" + dialect + ".sql";
    }

    private String load(String file) {
        try (InputStream in = Objects.requireNonNull(SqlText.class.getResourceAsStream(file), file)) {
            return new String(in.readAllBytes(), UTF_8).replace(DEFAULT_PREFIX, prefix);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
