package io.namedlocks.applications;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.testservers.JavaProcess;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An application that is made of the README's first screen and a main class. */
class NewcomerIT {
    private final Workshop workshop = Workshop.shared();

    @Test
    void withNoSettingsOneJvmsCallersTakeTurns() {
        try (JavaProcess shop = start(Application.SHOP)) {
            takeTurns(shop, shop);
            assertThat(shop.output()).contains("saved first", "saved firstthird");
        }
    }

    @ParameterizedTest
    @CsvSource({"SHOP_WITH_REDIS, REDIS", "SHOP_WITH_JDBC, POSTGRESQL", "SHOP_WITH_JDBC, MARIADB"})
    void withAStoreTwoJvmsTakeTurns(Application application, Store store) {
        String[] connection = store.connection();
        try (JavaProcess one = JavaProcess.jar(workshop.jar(application))
                        .args(connection)
                        .start();
                JavaProcess other = start(application, connection)) {
            takeTurns(one, other);
        }
    }

    private JavaProcess start(Application application, String... arguments) {
        return JavaProcess.jar(workshop.jar(application))
                .args(arguments)
                .args("--named-locks.timeout=2s")
                .env("SPRING_MAIN_CLOUDPLATFORM", "none")
                .start();
    }

    private static void takeTurns(JavaProcess holder, JavaProcess waiter) {
        holder.send("first");
        holder.awaitLine("editing");
        waiter.send("second");
        assertThat(waiter.awaitLine(line -> line.matches("(busy|editing|Exception).*"), Duration.ofMinutes(2)))
                .startsWith("busy")
                .contains("shop:draft:42", "Drafts.updateDraft");
        holder.send("finish");
        holder.awaitLine("saved first");
        waiter.send("finish");
        waiter.send("third");
        assertThat(waiter.awaitLine("saved ")).endsWith("third");
    }
}
