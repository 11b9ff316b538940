package io.namedlocks.spring.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.StaleSnapshotException;
import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.internal.tx.TransactionRules;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.spring.support.Databases;
import io.namedlocks.spring.support.LockedApp;
import jakarta.persistence.EntityManagerFactory;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.engine.jdbc.proxy.ClobProxy;
import org.hibernate.stat.Statistics;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.orm.jpa.EntityManagerFactoryUtils;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.hibernate.HibernateTransactionManager;
import org.springframework.orm.jpa.hibernate.SharedSessionCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.support.OpenEntityManagerInViewInterceptor;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.context.request.ServletWebRequest;
import org.springframework.web.context.request.WebRequest;

@Import({JpaTest.Config.class, JpaTest.Editor.class})
class JpaTest extends LockedApp {
    @EnableTransactionManagement
    @EnableJpaRepositories(considerNestedRepositories = true)
    static class Config {
        @Bean
        EmbeddedDatabase dataSource() {
            return Databases.h2();
        }

        @Bean
        LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource dataSource) {
            var factory = new LocalContainerEntityManagerFactoryBean();
            factory.setDataSource(dataSource);
            factory.setManagedTypes(PersistenceManagedTypes.of(Draft.class.getName(), Author.class.getName()));
            factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            factory.setJpaPropertyMap(
                    Map.of("hibernate.hbm2ddl.auto", "create", "hibernate.generate_statistics", "true"));
            return factory;
        }

        @Bean
        JpaTransactionManager transactionManager(EntityManagerFactory factory) {
            return new JpaTransactionManager(factory);
        }
    }

    interface Drafts extends JpaRepository<Draft, Long> {
        @NamedLock("title:#{#title}")
        default List<String> namesHeldFor(String title) {
            return HeldLock.current().orElseThrow().names();
        }

        @NamedLock(name = "title:#{#title}", ifAvailable = true)
        Optional<Draft> findFirstByTitle(String title);
    }

    interface Authors extends JpaRepository<Author, Long> {
        Author findFirstByOrderById();

        @Query(value = "select * from Author", nativeQuery = true)
        Author findBySql();
    }

    static class Editor {
        @Autowired
        Drafts drafts;

        @NamedLock("draft:#{#id}")
        @Transactional
        void edit(long id, Consumer<Draft> change) {
            change.accept(drafts.findById(id).orElseThrow());
        }

        @NamedLock("draft:1")
        @Transactional
        void locked(Runnable work) {
            work.run();
        }
    }

    @Autowired
    Editor editor;

    @Autowired
    Drafts drafts;

    @Autowired
    Authors authors;

    @Autowired
    EntityManagerFactory factory;

    @Autowired
    PlatformTransactionManager manager;

    @BeforeEach
    void oneDraft() {
        Draft.onUpdate = () -> {};
        drafts.deleteAll();
        authors.deleteAll();
        factory.runInTransaction(entities -> {
            Draft draft = new Draft(1);
            draft.author = new Author(1, "first");
            entities.persist(draft);
        });
    }

    /** Open-in-view, as Boot sets it up around a controller. */
    private void inView(Runnable controller) {
        var interceptor = new OpenEntityManagerInViewInterceptor();
        interceptor.setEntityManagerFactory(factory);
        WebRequest request = new ServletWebRequest(new MockHttpServletRequest());
        interceptor.preHandle(request);
        try {
            controller.run();
        } finally {
            interceptor.afterCompletion(request, null);
        }
    }

    private void meanwhile(Consumer<Draft> change) {
        CompletableFuture.runAsync(() -> editor.edit(1, change)).join();
    }

    private Draft load() {
        return drafts.findById(1L).orElseThrow();
    }

    private List<String> storedLines() {
        return factory.callInTransaction(entities -> List.copyOf(entities.find(Draft.class, 1L).lines));
    }

    @Test
    void theLockedMethodDoesNotReadTheControllersOldCopy() {
        inView(() -> {
            Draft seen = load();
            meanwhile(draft -> {
                draft.edits++;
                draft.format = new Draft.Format("mono", 12);
            });
            assertThat(load().edits).as("without the lock").isZero();
            editor.edit(1, draft -> draft.edits++);
            assertThat(seen.edits).isEqualTo(2);
            assertThat(seen.author.name()).as("lazy loading in the view").isEqualTo("first");
        });
        assertThat(load().edits).isEqualTo(2);
        assertThat(load().format).isEqualTo(new Draft.Format("mono", 12));
    }

    @Test
    void collectionsAndAssociationsAreFreshToo() {
        inView(() -> {
            assertThat(load().lines).isEmpty();
            meanwhile(draft -> {
                draft.lines.add("theirs");
                draft.author = new Author(2, "second");
            });
            editor.edit(1, draft -> {
                assertThat(draft.author.name()).isEqualTo("second");
                draft.lines.add("ours");
            });
        });
        assertThat(storedLines()).containsExactlyInAnyOrder("theirs", "ours");
    }

    @Test
    void pendingChangesSurviveBesideWhatIsFresh() {
        inView(() -> {
            Draft seen = load();
            seen.title = "pending";
            seen.lines.add("pending");
            meanwhile(draft -> draft.edits++);
            editor.edit(1, draft -> draft.edits++);
        });
        assertThat(load()).extracting("title", "edits").containsExactly("pending", 2);
        assertThat(storedLines()).containsExactly("pending");
    }

    static Stream<Named<Consumer<Draft>>> changes() {
        return Stream.of(
                Named.of("an attribute", draft -> draft.edits++),
                Named.of("a collection", draft -> draft.lines.add("line")),
                Named.of("an embeddable's collection", draft -> draft.review.reviewers.add("ann")));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void aChangeThatWasMadeHereAndThereIsRefused(Consumer<Draft> change) {
        inView(() -> {
            change.accept(load());
            meanwhile(change);
            assertThatThrownBy(() -> editor.locked(() -> {}))
                    .isInstanceOf(StaleSnapshotException.class)
                    .hasMessageContainingAll("draft:1", "Draft.", "staleReadsOk");
            locks.request("draft:1").staleReadsOk().run(lock -> {});
        });
    }

    @Test
    void whatTheCallersTransactionHasLoadedIsFreshToo() {
        new TransactionTemplate(manager).executeWithoutResult(status -> {
            load();
            meanwhile(draft -> draft.edits++);
            editor.edit(1, draft -> draft.edits++);
            editor.edit(1, draft -> draft.edits++);
            locks.request("another").run(lock -> load().edits++);
        });
        assertThat(load().edits).isEqualTo(4);
    }

    @Test
    void aReferenceToACollectionStaysGood() {
        new TransactionTemplate(manager).executeWithoutResult(status -> {
            Draft seen = load();
            List<String> lines = seen.lines;
            assertThat(List.of(lines.size(), seen.readers.size(), seen.styles.size(), seen.review.reviewers.size()))
                    .containsOnly(0);
            meanwhile(draft -> {
                draft.lines.add("theirs");
                draft.readers.add(authors.save(new Author(2, "second")));
                draft.styles.put("title", new Draft.Format("mono", 20));
                draft.review.stars++;
                draft.review.reviewers.add("theirs");
            });
            editor.edit(1, draft -> {
                assertThat(draft.readers)
                        .singleElement()
                        .satisfies(reader -> assertThat(reader.name).isEqualTo("second"));
                lines.add("ours");
                draft.styles.put("body", new Draft.Format("serif", 9));
                draft.review.stars++;
                draft.review.reviewers.add("ours");
            });
        });
        editor.edit(1, draft -> {
            assertThat(draft.lines).containsExactlyInAnyOrder("theirs", "ours");
            assertThat(draft.readers).hasSize(1);
            assertThat(draft.styles).containsOnlyKeys("title", "body");
            assertThat(draft.review.stars).isEqualTo(2);
            assertThat(draft.review.reviewers).containsOnly("theirs", "ours");
        });
    }

    @Test
    void aLargeObjectIsFreshToo() throws SQLException {
        meanwhile(draft -> draft.notes = ClobProxy.generateProxy("old"));
        new TransactionTemplate(manager).executeWithoutResult(status -> {
            load();
            meanwhile(draft -> draft.notes = ClobProxy.generateProxy("theirs"));
            editor.edit(1, draft -> draft.edits++);
        });
        TransactionStatus reading = manager.getTransaction(null);
        try {
            assertThat(load().notes.getSubString(1, 20)).isEqualTo("theirs");
        } finally {
            manager.rollback(reading);
        }
    }

    private Author author() {
        return authors.findById(1L).orElseThrow();
    }

    private void anotherCountsADraft() {
        meanwhile(draft -> ((Author) Hibernate.unproxy(draft.author)).drafts++);
    }

    static Stream<Named<Function<Authors, Author>>> reads() {
        return Stream.of(
                Named.of("by id", authors -> authors.findById(1L).orElseThrow()),
                Named.of("by reference", authors -> authors.getReferenceById(1L)),
                Named.of("by a query", Authors::findFirstByOrderById),
                Named.of("by SQL", Authors::findBySql),
                Named.of("among all", authors -> authors.findAll().get(0)));
    }

    @ParameterizedTest
    @MethodSource("reads")
    void anEntityThatLockedCodeReadsAgainHasTheNewVersion(Function<Authors, Author> read) {
        Runnable work = () -> {
            Author fresh = read.apply(authors);
            assertThat(fresh.version).isEqualTo(fresh.drafts).isOdd();
            fresh.drafts++;
            authors.save(fresh);
        };
        List<Runnable> ways = List.of(
                () -> editor.locked(work), () -> locks.request("draft:1").run(lock -> work.run()));
        for (Runnable locked : ways) {
            Runnable request = () -> {
                author();
                anotherCountsADraft();
                locked.run();
            };
            inView(request);
            new TransactionTemplate(manager).executeWithoutResult(status -> request.run());
        }
        assertThat(author().drafts).isEqualTo(8);
    }

    @ParameterizedTest
    @MethodSource("reads")
    void aLockThatDoesNotReadAnEntityLetsNoStaleWritePass(Function<Authors, Author> read) {
        inView(() -> {
            Author seen = author();
            anotherCountsADraft();
            editor.locked(drafts::findAll);
            assertThat(seen.version).isZero();

            read.apply(authors).drafts = 100;

            assertThatThrownBy(() -> authors.save(seen)).isInstanceOf(OptimisticLockingFailureException.class);
        });
        assertThat(author().drafts).isOne();
    }

    @ParameterizedTest
    @MethodSource("reads")
    void aChangeMadeBeforeTheNewReadKeepsTheOldVersion(Function<Authors, Author> read) {
        for (boolean beforeTheLock : List.of(true, false)) {
            inView(() -> {
                Author seen = author();
                anotherCountsADraft();
                seen.name = beforeTheLock ? "renamed" : seen.name;
                assertThatThrownBy(() -> editor.locked(() -> {
                            seen.name = "renamed";
                            read.apply(authors).drafts++;
                        }))
                        .isInstanceOf(OptimisticLockingFailureException.class);
            });
        }
        assertThat(author()).extracting("name", "drafts").containsExactly("first", 2);
    }

    @Test
    void aSharedStatelessSessionIsLeftAlone() {
        TransactionTemplate supports = new TransactionTemplate(manager);
        supports.setPropagationBehavior(TransactionDefinition.PROPAGATION_SUPPORTS);
        var stateless = SharedSessionCreator.createSharedStatelessSession(factory.unwrap(SessionFactory.class));
        supports.setReadOnly(true);
        supports.executeWithoutResult(status -> {
            stateless.get(Author.class, 1L);
            assertThat(locks.request("draft:1").call(lock -> stateless.get(Author.class, 1L)).name)
                    .isEqualTo("first");
        });
    }

    @Test
    void aPendingChangeThatConflictsStillFailsOnItsVersion() {
        inView(() -> {
            authors.findById(1L).orElseThrow().name = "ours";
            meanwhile(draft -> ((Author) Hibernate.unproxy(draft.author)).name = "theirs");
            assertThatThrownBy(() -> editor.locked(() -> {})).isInstanceOf(OptimisticLockingFailureException.class);
        });
        assertThat(authors.findById(1L).orElseThrow().name).isEqualTo("theirs");
    }

    @Test
    void aReadOnlyEntityIsFreshToo() {
        inView(() -> {
            Author seen = authors.findById(1L).orElseThrow();
            EntityManagerFactoryUtils.getTransactionalEntityManager(factory)
                    .unwrap(Session.class)
                    .setReadOnly(seen, true);
            meanwhile(draft -> ((Author) Hibernate.unproxy(draft.author)).name = "theirs");
            editor.locked(() -> assertThat(author())
                    .isSameAs(seen)
                    .extracting("name", "version")
                    .containsExactly("theirs", 1L));
        });
    }

    @Test
    void aDeletedRowIsNotFound() {
        inView(() -> {
            load();
            meanwhile(drafts::delete);
            editor.locked(() -> assertThat(drafts.findById(1L)).isEmpty());
        });
    }

    @Test
    void theRegistrysOwnCallsReadFreshAsWell() {
        inView(() -> {
            load();
            meanwhile(draft -> draft.edits++);
            assertThat(locks.request("draft:1").call(lock -> load()).edits).isEqualTo(1);
        });
    }

    @Test
    void aTransactionThatOpensBetweenTheReadAndTheLockReadsFresh() {
        inView(() -> {
            load();
            meanwhile(draft -> draft.edits++);
            new TransactionTemplate(manager).executeWithoutResult(status -> editor.edit(1, draft -> draft.edits++));
        });
        assertThat(load().edits).isEqualTo(2);
    }

    @Test
    void manyLoadedEntitiesCostOneQueryAndNoWrite() {
        drafts.saveAll(LongStream.rangeClosed(2, 200).mapToObj(Draft::new).toList());
        Statistics statistics = factory.unwrap(SessionFactory.class).getStatistics();
        inView(() -> {
            assertThat(drafts.findAll()).hasSize(200);
            statistics.clear();
            editor.locked(() -> {});
            assertThat(statistics.getPrepareStatementCount()).isEqualTo(1);
        });
    }

    @Test
    void aLossDuringTheFlushRollsBack() {
        Draft.onUpdate = () -> Apps.steal(locks, "draft:1");
        assertThatThrownBy(() -> editor.edit(1, draft -> draft.edits++)).isInstanceOf(LockLostException.class);
        assertThat(load().edits).isZero();
    }

    @Test
    void aLossDuringTheFlushRollsBackUnderHibernatesOwnManager() {
        var manager = new HibernateTransactionManager(factory.unwrap(SessionFactory.class));
        new TransactionRules().postProcessAfterInitialization(manager, "manager");
        Draft.onUpdate = () -> Apps.steal(locks, "draft:1");
        assertThatThrownBy(() -> locks.request("draft:1")
                        .run(lock -> new TransactionTemplate(manager).executeWithoutResult(status -> {
                            var holder = (EntityManagerHolder)
                                    TransactionSynchronizationManager.getResource(manager.getResourceFactory());
                            holder.getEntityManager().find(Draft.class, 1L).edits++;
                        })))
                .isInstanceOf(LockLostException.class);
        assertThat(load().edits).isZero();
    }

    @Test
    void aRepositoryInterfacesMethodsAreLocked() {
        assertThat(drafts.namesHeldFor("a")).containsExactly("title:a");
        assertThat(drafts.findFirstByTitle("untitled")).isPresent();
        try (HeldLock other = Apps.occupy(locks, "title:untitled")) {
            assertThat(drafts.findFirstByTitle("untitled")).isEmpty();
        }
    }

    @Test
    void aReadThatCannotBeSeenGivesFreshValuesAndFailsAWrite() {
        inView(() -> {
            author();
            anotherCountsADraft();
            assertThatThrownBy(() -> editor.locked(() -> {
                        Author read = EntityManagerFactoryUtils.getTransactionalEntityManager(factory)
                                .createQuery("from Author", Author.class)
                                .getSingleResult();
                        assertThat(read.drafts++).isOne();
                    }))
                    .isInstanceOf(OptimisticLockingFailureException.class);
        });
    }
}
