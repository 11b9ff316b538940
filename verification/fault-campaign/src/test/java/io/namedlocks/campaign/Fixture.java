package io.namedlocks.campaign;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.Round;
import io.namedlocks.testservers.MariaDbServer;
import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.Programs;
import io.namedlocks.testservers.RedisServer;
import io.namedlocks.testservers.SqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A namespace as version 1 of the stored formats has it, in the store's own dump format. */
enum Fixture {
    REDIS,
    POSTGRESQL,
    MARIADB;

    /** Far ahead of the clock, so that only the stored counter can lead to a greater token. */
    static final long COUNTER = 4_000_000_000_000_000L;

    static final Instant ROUND = Instant.parse("2020-01-01T00:00:00Z");

    /** A round whose instant is always {@link #ROUND}, and whose record lasts for a century. */
    static Round round(NamedLockRegistry locks) {
        Instant next = ROUND.plus(Duration.ofDays(45 * 365));
        return locks.round("census")
                .at(
                        InstantSource.fixed(ROUND).withZone(ZoneOffset.UTC),
                        time -> time.isBefore(ROUND) ? ROUND : time.isBefore(next) ? next : null);
    }

    Path file() {
        return Path.of(
                        "src/test/resources/formats/1",
                        name().toLowerCase(Locale.ROOT) + (this == REDIS ? ".tsv" : ".sql"))
                .toAbsolutePath();
    }

    SqlServer server() {
        return this == POSTGRESQL ? PostgresServer.shared() : MariaDbServer.shared();
    }

    /** Loads the fixture into a database of its own, and returns the address. */
    String load() throws IOException {
        if (this == REDIS) {
            RedisServer server = RedisServer.started();
            Files.readAllLines(file()).forEach(command -> server.cli(command.split("\t", -1)));
            return server.uri();
        }
        SqlTarget target = new SqlTarget(server(), "TERM");
        if (this == POSTGRESQL) {
            client("psql", target, "--set=ON_ERROR_STOP=1", "--file=" + file());
        } else {
            client("mariadb", target, "--execute=source " + file());
        }
        return target.address();
    }

    String client(String program, SqlTarget target, String... options) {
        List<String> command = new ArrayList<>(List.of(
                Programs.find(program).toString(),
                "--host=" + target.server.host(),
                "--port=" + target.server.port(),
                (this == POSTGRESQL ? "--username=" : "--user=") + target.server.user()));
        command.addAll(List.of(options));
        command.add(target.database);
        return Programs.run(command);
    }
}
