package io.namedlocks.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.namedlocks.store.StoreSetupException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

class DialectTest {
    @ParameterizedTest
    @CsvSource({
        "PostgreSQL, 12.0, PostgresDialect",
        "PostgreSQL, 18beta1, PostgresDialect",
        "MariaDB, 10.6.0-MariaDB, MySqlDialect",
        "MySQL, 5.5.5-10.11.6-MariaDB-0+deb12u1, MySqlDialect",
        "MySQL, 8.0.28, MySqlDialect",
        "MySQL, 9.0.0-commercial, MySqlDialect"
    })
    void knowsADatabaseByWhatItsDriverCallsIt(String product, String version, String dialect) {
        assertThat(Dialect.of(product, version, "p_").getClass().getSimpleName())
                .isEqualTo(dialect);
    }

    @ParameterizedTest
    @CsvSource({"PostgreSQL, 11.22", "MariaDB, 10.5.27-MariaDB", "MySQL, 5.7.44-log", "Oracle, unknown"})
    void refusesOtherAndOlderDatabases(String product, String version) {
        assertThatExceptionOfType(StoreSetupException.class)
                .isThrownBy(() -> Dialect.of(product, version, "p_"))
                .withMessageContainingAll(product + " " + version, "Use PostgreSQL 12");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "1a", "a b", "a;b", "a-b", "é", "a.", "a.b.c", "a234567890123456789012345678901234567890_"})
    void aTablePrefixMustBeAPlainName(String prefix) {
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> JdbcLockStore.builder(new PGSimpleDataSource()).tablePrefix(prefix))
                .withMessageContaining("table prefix");
    }
}
