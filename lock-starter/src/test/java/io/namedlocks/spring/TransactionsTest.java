package io.namedlocks.spring;

import static io.namedlocks.spring.support.Databases.afterCommit;
import static io.namedlocks.spring.support.Databases.beforeCommit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.annotation.Propagation.NESTED;
import static org.springframework.transaction.annotation.Propagation.NOT_SUPPORTED;
import static org.springframework.transaction.annotation.Propagation.REQUIRED;
import static org.springframework.transaction.annotation.Propagation.REQUIRES_NEW;

import io.namedlocks.DeadlockException;
import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.MethodCatalog;
import io.namedlocks.spring.internal.tx.TransactionRules;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.spring.support.Databases;
import io.namedlocks.spring.support.LockedApp;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionTemplate;

@Import({TransactionsTest.Config.class, TransactionsTest.Writer.class, Databases.Notes.class})
class TransactionsTest extends LockedApp {
    @EnableTransactionManagement
    static class Config {}

    record Event(Runnable action) {}

    static class Writer {
        @Autowired
        JdbcTemplate jdbc;

        @NamedLock("note")
        @Transactional
        void write(Runnable andThen) {
            jdbc.update("insert into note values ('x')");
            andThen.run();
        }

        @NamedLock("note")
        @Transactional(propagation = REQUIRES_NEW)
        void writeApart() {
            jdbc.update("insert into note values ('apart')");
        }

        @NamedLock("note")
        @Transactional
        CompletableFuture<String> writeLater(Runnable andThen) {
            jdbc.update("insert into note values ('later')");
            andThen.run();
            return CompletableFuture.completedFuture("written");
        }

        @NamedLock("note")
        @Transactional
        CompletableFuture<String> writeAndGoOn(CompletableFuture<String> rest) {
            jdbc.update("insert into note values ('first part')");
            return rest;
        }

        @TransactionalEventListener
        void on(Event event) {
            event.action().run();
        }
    }

    @Autowired
    Writer writer;

    @Autowired
    JdbcTemplate jdbc;

    @Autowired
    PlatformTransactionManager manager;

    @Autowired
    ApplicationEventPublisher events;

    @BeforeEach
    void empty() {
        jdbc.update("delete from note");
    }

    private int rows() {
        return jdbc.queryForObject("select count(*) from note", Integer.class);
    }

    private void in(Propagation propagation, Runnable work) {
        TransactionTemplate template = new TransactionTemplate(manager);
        template.setPropagationBehavior(propagation.value());
        template.executeWithoutResult(status -> work.run());
    }

    private void write() {
        writer.write(() -> {});
    }

    private void steal() {
        Apps.steal(locks, "note");
    }

    @Test
    void theLockOutlastsTheMethodsOwnCommit() {
        List<String> atCommit = new ArrayList<>();
        writer.write(() -> afterCommit(() -> atCommit.addAll(held())));
        assertThat(atCommit).containsExactly("note");
    }

    @Test
    void theNextHolderSeesWhatTheCallersTransactionWrote() {
        List<CompletableFuture<Integer>> next = new ArrayList<>();
        in(REQUIRED, () -> {
            write();
            next.add(locks.request("note").callAsync(lock -> CompletableFuture.completedFuture(rows())));
            assertThat(locks.query().pending()).hasSize(1);
            write();
        });
        assertThat(next.get(0).join()).isEqualTo(2);
    }

    @Test
    void aRollbackReleasesWhatWasKept() {
        assertThatThrownBy(() -> in(REQUIRED, () -> {
                    write();
                    throw new ArithmeticException();
                }))
                .isInstanceOf(ArithmeticException.class);
        assertThat(held()).isEmpty();
        assertThat(rows()).isZero();
    }

    @Test
    void keepsTheRegistrysBlockingCallsAndUndetachedHandles() {
        in(REQUIRED, () -> {
            locks.request("body").run(lock -> {});
            locks.request("handle").acquire().close();
            locks.request("detached").acquire().detach().close();
            Apps.occupy(locks, "async").close();
            assertThat(held()).containsExactlyInAnyOrder("body", "handle");
            assertThat(locks.request("body").runIfAvailable(lock -> {})).isTrue();
        });
    }

    @Test
    void aChildThatSuspendsTheKeeperIsADeadlock() {
        in(REQUIRED, () -> {
            write();
            assertThatThrownBy(() -> in(REQUIRES_NEW, this::write)).isInstanceOf(DeadlockException.class);
            assertThatThrownBy(() -> in(NOT_SUPPORTED, this::write)).isInstanceOf(DeadlockException.class);
            write();
        });
        assertThat(rows()).isEqualTo(2);
    }

    @Test
    void aLockedRequiresNewMethodDoesNotJoinTheLockOfTheParentThatItSuspends() {
        in(REQUIRED, () -> {
            write();
            assertThatThrownBy(writer::writeApart).isInstanceOf(DeadlockException.class);
        });
        assertThat(rows()).isEqualTo(1);
    }

    @Test
    void aLockedRequiresNewMethodCanBeCalledAgainFromOneTransaction() {
        in(REQUIRED, () -> {
            writer.writeApart();
            assertThat(held()).isEmpty();
            writer.writeApart();
        });
        assertThat(rows()).isEqualTo(2);
    }

    @Test
    void aChildsOwnLockEndsWithTheChild() {
        in(REQUIRED, () -> {
            in(REQUIRES_NEW, this::write);
            assertThat(held()).isEmpty();
            in(NOT_SUPPORTED, () -> locks.request("note").run(lock -> {}));
            assertThat(held()).isEmpty();
        });
    }

    @Test
    void aRunningBodyIsJoinedFromAnyTransaction() {
        writer.write(() -> {
            in(REQUIRES_NEW, this::write);
            writer.writeApart();
        });
        assertThat(rows()).isEqualTo(3);
    }

    @Test
    void aLockTakenAfterASavepointIsKeptToTheRealCommit() {
        in(REQUIRED, () -> {
            in(NESTED, this::write);
            assertThat(held()).containsExactly("note");
            in(NESTED, this::write);
        });
        assertThat(rows()).isEqualTo(2);
    }

    @Test
    void aLossBeforeTheCommitRollsBack() {
        assertThatThrownBy(() -> writer.write(this::steal)).isInstanceOf(LockLostException.class);
        assertThatThrownBy(() -> writer.write(() -> beforeCommit(this::steal))).isInstanceOf(LockLostException.class);
        assertThat(rows()).isZero();
    }

    @Test
    void aLossAfterTheMethodRollsBackTheCallersTransaction() {
        assertThatThrownBy(() -> in(REQUIRED, () -> {
                    write();
                    steal();
                }))
                .isInstanceOf(LockLostException.class);
        assertThat(rows()).isZero();
    }

    @Test
    void aLossRollsBackATransactionInsideARegistryCall() {
        assertThatThrownBy(() -> locks.request("note")
                        .run(lock -> in(REQUIRED, () -> {
                            jdbc.update("insert into note values ('x')");
                            steal();
                        })))
                .isInstanceOf(LockLostException.class);
        assertThat(rows()).isZero();
    }

    @Test
    void aLostHandleRollsBackItsThreadsTransactionsUntilItIsClosed() {
        Runnable insert = () -> jdbc.update("insert into note values ('x')");
        try (HeldLock handle = locks.request("note").acquire()) {
            steal();
            assertThat(handle.isHeld()).isFalse();
            assertThatThrownBy(() -> in(REQUIRED, insert)).isInstanceOf(LockLostException.class);
            assertThat(rows()).isZero();
        }
        in(REQUIRED, insert);
        assertThat(rows()).isEqualTo(1);
    }

    @Test
    void aMethodThatHasCommittedReturnsNormallyAndUninterrupted() {
        AtomicBoolean interrupted = new AtomicBoolean(true);
        writer.write(() -> afterCommit(() -> {
            steal();
            interrupted.set(Thread.currentThread().isInterrupted());
        }));
        assertThat(interrupted).isFalse();
        assertThat(rows()).isEqualTo(1);
    }

    @Test
    void anInnerCommitDoesNotCoverTheRestOfTheBody() {
        assertThatThrownBy(() -> writer.write(() -> {
                    in(REQUIRES_NEW, () -> jdbc.update("insert into note values ('inner')"));
                    steal();
                    assertThat(Thread.currentThread().isInterrupted()).isTrue();
                }))
                .isInstanceOf(LockLostException.class);
        assertThat(rows()).isEqualTo(1);
    }

    @Test
    void aCompletionStageMethodFollowsTheSameLossRules() {
        assertThatThrownBy(writer.writeLater(this::steal)::join).hasCauseInstanceOf(LockLostException.class);
        assertThat(rows()).isZero();
        assertThat(writer.writeLater(() -> afterCommit(this::steal)).join()).isEqualTo("written");
        assertThat(rows()).isEqualTo(1);
    }

    @Test
    void anAfterCommitCallbackRunsUnderTheLockAndMayTakeItAgain() {
        List<String> seen = new ArrayList<>();
        in(REQUIRED, () -> {
            afterCommit(() -> {
                seen.addAll(held());
                in(REQUIRES_NEW, this::write);
                writer.writeApart();
            });
            write();
        });
        assertThat(seen).containsExactly("note");
        assertThat(rows()).isEqualTo(3);
    }

    @Test
    void aTransactionalEventListenerFindsTheLockFreeAndLeavesItSo() {
        List<List<String>> seen = new ArrayList<>();
        in(REQUIRED, () -> {
            events.publishEvent(new Event(() -> {
                seen.add(held());
                locks.request("note").run(lock -> {});
                writer.writeApart();
                seen.add(held());
            }));
            write();
        });
        assertThat(seen).containsExactly(List.of(), List.of());
        assertThat(rows()).isEqualTo(2);
    }

    @Test
    void followsAManagerThatIsNotABean() {
        TransactionTemplate template = new TransactionTemplate(new JdbcTransactionManager(jdbc.getDataSource()));
        assertThatThrownBy(() -> template.executeWithoutResult(status -> {
                    write();
                    assertThat(held()).containsExactly("note");
                    steal();
                }))
                .isInstanceOf(LockLostException.class);
        assertThat(rows()).isZero();
    }

    @Test
    void theCatalogueKnowsWhichMethodsAreTransactional(@Autowired MethodCatalog catalog) {
        assertThat(catalog.all(DeclaredLock.class)).hasSize(4).allMatch(catalog::isTransactional);
    }

    @Test
    void aLossAfterTheCommitFailsAMethodWhoseFutureGoesOn() {
        CompletableFuture<String> rest = new CompletableFuture<>();
        CompletableFuture<String> call = writer.writeAndGoOn(rest);
        Apps.eventually(() -> rest.getNumberOfDependents() > 0);

        steal();
        rest.complete("done");

        assertThatThrownBy(call::join).hasCauseInstanceOf(LockLostException.class);
    }

    @Test
    void aLockIsKeptForEveryManagersOpenTransaction() {
        EmbeddedDatabase other = Databases.h2();
        TransactionRules rules = new TransactionRules();
        var outer = (PlatformTransactionManager)
                rules.postProcessAfterInitialization(new JdbcTransactionManager(other), "other");
        TransactionTemplate inner = new TransactionTemplate(new JdbcTransactionManager(jdbc.getDataSource()));

        new TransactionTemplate(outer).executeWithoutResult(first -> {
            inner.executeWithoutResult(second -> write());
            assertThat(held()).containsExactly("note");
            inner.executeWithoutResult(third -> write());
        });

        assertThat(held()).isEmpty();
        assertThat(rows()).isEqualTo(2);
        other.shutdown();
    }
}
