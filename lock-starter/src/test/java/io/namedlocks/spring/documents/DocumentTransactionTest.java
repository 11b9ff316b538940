package io.namedlocks.spring.documents;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.LockUser;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.spring.support.LockedApp;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Saves inside real transactions. */
@Import(DocumentTransactionTest.Database.class)
class DocumentTransactionTest extends LockedApp {
    private static final LockUser ALICE = LockUser.of("alice");
    private static final LockUser BOB = LockUser.of("bob");

    private final String id = UUID.randomUUID().toString();
    private DocumentLocks docs;
    private JdbcTemplate sql;
    private TransactionTemplate transactions;

    static class Database {
        @Bean
        DataSource dataSource() {
            return new EmbeddedDatabaseBuilder()
                    .setType(EmbeddedDatabaseType.H2)
                    .generateUniqueName(true)
                    .build();
        }

        @Bean
        JdbcTransactionManager transactionManager(DataSource dataSource) {
            return new JdbcTransactionManager(dataSource);
        }
    }

    @BeforeEach
    void checkOut(@Autowired DataSource dataSource, @Autowired JdbcTransactionManager manager) {
        sql = new JdbcTemplate(dataSource);
        sql.execute("create table if not exists saves (id varchar(36))");
        transactions = new TransactionTemplate(manager);
        docs = locks.documents();
        docs.lock(id, ALICE);
    }

    @Test
    void aBreakComesAfterTheCommit() {
        CompletableFuture<Integer> seenAfterBreak = transactions.execute(status -> {
            save();
            CompletableFuture<Integer> breaking = CompletableFuture.supplyAsync(
                    () -> {
                        docs.unlock(id, BOB.withBreakRights());
                        return saves();
                    },
                    task -> new Thread(task).start());
            Apps.eventually(() -> !locks.spi()
                    .admin()
                    .queues(LockAdmin.Kind.DOCUMENT, id, "", 1)
                    .get(0)
                    .pending()
                    .isEmpty());
            return breaking;
        });
        assertThat(seenAfterBreak).succeedsWithin(Apps.PATIENCE).isEqualTo(1);
        assertThat(docs.find(id)).isEmpty();
    }

    @Test
    void aCheckInFreesTheDocumentOnlyOnceItIsCommitted() {
        transactions.executeWithoutResult(status -> {
            save();
            docs.unlock(id, ALICE);
            assertThat(docs.lock(id, BOB).acquired()).isFalse();
        });
        assertThat(docs.lock(id, BOB).acquired()).isTrue();
        assertThat(saves()).isOne();
    }

    @Test
    void anAfterCommitCallbackCanUnlock() {
        transactions.executeWithoutResult(status -> {
            save();
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    docs.unlock(id, ALICE);
                }
            });
        });
        assertThat(docs.find(id)).isEmpty();
    }

    @Test
    void aRollbackEndsTheSaveAndKeepsTheLock() {
        transactions.executeWithoutResult(status -> {
            save();
            status.setRollbackOnly();
        });
        assertThat(saves()).isZero();
        assertThat(docs.holders(id)).containsExactly("alice");
        docs.unlock(id, ALICE);
        assertThat(docs.find(id)).isEmpty();
    }

    private void save() {
        docs.write(id, ALICE, lock -> sql.update("insert into saves values (?)", id));
    }

    private Integer saves() {
        return sql.queryForObject("select count(*) from saves where id = ?", Integer.class, id);
    }
}
