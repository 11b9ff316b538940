package io.namedlocks.applications;

import io.namedlocks.testservers.MariaDbServer;
import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.RedisServer;
import io.namedlocks.testservers.SqlServer;

/** The real servers, as Spring Boot's own connection settings name them. */
enum Store {
    REDIS,
    POSTGRESQL,
    MARIADB;

    /** The arguments that connect to an empty store. */
    String[] connection() {
        return switch (this) {
            case REDIS ->
                new String[] {
                    "--spring.data.redis.url=" + RedisServer.started().uri(),
                    "--named-locks.lease=5s" // A Redis that has just started grants nothing for one lease.
                };
            case POSTGRESQL -> database(PostgresServer.shared());
            case MARIADB -> database(MariaDbServer.shared());
        };
    }

    private static String[] database(SqlServer server) {
        return new String[] {
            "--spring.datasource.url=" + server.jdbcUrl(server.createDatabase()),
            "--spring.datasource.username=" + server.user()
        };
    }
}
