package io.namedlocks.spring.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.testservers.DnsName;
import io.namedlocks.testservers.JavaProcess;
import io.namedlocks.testservers.PostgresServer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;

class DnsNameTest {
    @ParameterizedTest
    @ValueSource(strings = {"spring.datasource.url", "named-locks.jdbc.url"})
    void aHolderFollowsTheNameToAnotherAddressOfTheSameServer(String property) {
        PostgresServer server = PostgresServer.shared();
        try (DnsName name = new DnsName(server.port(), server.port())) {
            String url = server.jdbcUrl(server.createDatabase(), name.port()).replace(server.host(), DnsName.HOST)
                    + "?user=" + server.user();
            try (JavaProcess holder = JavaProcess.main(DnsNameTest.class)
                    .jvmOptions(name.jvmOption())
                    .args("spring.datasource.url=jdbc:postgresql:unused", property + "=" + url, "named-locks.lease=4s")
                    .start()) {
                holder.awaitLine("holding");

                name.move();
                Apps.eventually(() -> name.connectionsAfterMove() > 2);

                holder.send("");
                assertThat(holder.awaitLine("held ")).isEqualTo("true");
            }
        }
    }

    public static void main(String[] properties) {
        JdbcApps.withoutDataSource()
                .withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class))
                .withPropertyValues(properties)
                .run(context -> {
                    try (HeldLock lock = context.getBean(NamedLockRegistry.class)
                            .request("k")
                            .acquire()) {
                        System.out.println("holding");
                        System.in.read();
                        System.out.println("held " + lock.isHeld());
                    }
                });
    }
}
