package io.namedlocks.store.jdbc;

import com.mysql.cj.jdbc.MysqlDataSource;
import io.namedlocks.process.StoreFactory;
import io.namedlocks.store.LockStore;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.mariadb.jdbc.MariaDbDataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Stores on the drivers' own plain data sources. */
public final class UrlStores implements StoreFactory {
    static DataSource dataSource(String url) {
        if (url.startsWith("jdbc:postgresql:")) {
            PGSimpleDataSource postgres = new PGSimpleDataSource();
            postgres.setUrl(url);
            return postgres;
        } else if (url.startsWith("jdbc:mysql:")) {
            MysqlDataSource mysql = new MysqlDataSource();
            mysql.setUrl(url);
            return mysql;
        }
        try {
            return new MariaDbDataSource(url);
        } catch (SQLException e) {
            throw new IllegalArgumentException(e);
        }
    }

    @Override
    public LockStore connect(String url) {
        return JdbcLockStore.builder(dataSource(url)).build();
    }
}
