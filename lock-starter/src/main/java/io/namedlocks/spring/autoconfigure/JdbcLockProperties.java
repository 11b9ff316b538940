package io.namedlocks.spring.autoconfigure;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the JDBC store.
 *
 * @param tablePrefix How the names of the lock tables and routines start. A schema and a dot may come first.
 * @param createSchema Whether to create the lock tables and routines where they are missing.
 * @param url JDBC URL of the database for locks. By default the locks are in the application's database.
 * @param username User for named-locks.jdbc.url.
 * @param password Password for named-locks.jdbc.url.
 */
@ConfigurationProperties("named-locks.jdbc")
record JdbcLockProperties(
        @DefaultValue("named_locks_") String tablePrefix,
        @DefaultValue("true") boolean createSchema,
        @Nullable String url,
        @Nullable String username,
        @Nullable String password) {
    /** Leaves out the URL and the password, which are secrets. */
    @Override
    public String toString() {
        return "JdbcLockProperties[tablePrefix=" + tablePrefix + ", createSchema=" + createSchema + "]";
    }
}
