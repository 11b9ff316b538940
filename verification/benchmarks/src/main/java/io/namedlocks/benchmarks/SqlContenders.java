package io.namedlocks.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.store.jdbc.JdbcLockStore;
import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.SqlServer;
import java.util.List;
import net.javacrumbs.shedlock.provider.jdbctemplate.JdbcTemplateLockProvider;
import org.springframework.core.io.ClassPathResource;
import org.springframework.integration.jdbc.lock.DefaultLockRepository;
import org.springframework.integration.jdbc.lock.JdbcLockRegistry;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** The libraries that lock on a SQL database. Each peer's client gets a pool of 16 connections. */
final class SqlContenders {
    private final SqlServer server;
    private final String database;

    SqlContenders(SqlServer server) {
        this.server = server;
        this.database = server.createDatabase();
        String dialect = server instanceof PostgresServer ? "postgresql" : "mysql";
        new ResourceDatabasePopulator(
                        new ClassPathResource("org/springframework/integration/jdbc/schema-" + dialect + ".sql"))
                .execute(plain(server.port()));
        server.execute(
                database,
                "CREATE TABLE shedlock (name VARCHAR(64) PRIMARY KEY, lock_until TIMESTAMP(3) NULL,"
                        + " locked_at TIMESTAMP(3) NULL, locked_by VARCHAR(255))");
    }

    List<Contender> all() {
        return List.of(
                new Contender(Contender.OURS, load -> true, port -> Clients.ours(registry(port))),
                Contender.annotated(port -> JdbcLockStore.builder(plain(port)).build()),
                new Contender("ShedLock", Contender.NEVER_WAITS, this::shedLock),
                new Contender("Spring Integration", Contender.EXCLUSIVE_ONLY, this::integration));
    }

    NamedLockRegistry registry(int port) {
        return Clients.registry(JdbcLockStore.builder(plain(port)).build());
    }

    private DriverManagerDataSource plain(int port) {
        return new DriverManagerDataSource(server.jdbcUrl(database, port), server.user(), "");
    }

    private HikariDataSource pool(int port) {
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(plain(port));
        pool.setMaximumPoolSize(16);
        pool.setMinimumIdle(1);
        return pool;
    }

    private Client shedLock(int port) {
        HikariDataSource pool = pool(port);
        var configuration = JdbcTemplateLockProvider.Configuration.builder()
                .withJdbcTemplate(new JdbcTemplate(pool))
                .usingDbTime()
                .build();
        return Clients.shedLock(new JdbcTemplateLockProvider(configuration), pool::close);
    }

    private Client integration(int port) {
        HikariDataSource pool = pool(port);
        DefaultLockRepository repository = new DefaultLockRepository(pool);
        repository.setTransactionManager(new DataSourceTransactionManager(pool));
        repository.afterPropertiesSet();
        repository.afterSingletonsInstantiated();
        return new Clients.OfLocks(new JdbcLockRegistry(repository)::obtain, pool::close);
    }
}
