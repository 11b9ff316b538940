package io.namedlocks.spring.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.spring.support.Databases;
import io.namedlocks.spring.support.LockedApp;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.stat.Statistics;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.orm.jpa.EntityManagerFactoryUtils;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.support.OpenEntityManagerInViewInterceptor;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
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

    interface Authors extends JpaRepository<Author, Long> {}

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
            ((Author) Hibernate.unproxy(seen.author)).name = "renamed";
            meanwhile(draft -> {
                draft.edits++;
                ((Author) Hibernate.unproxy(draft.author)).drafts++;
            });
            editor.edit(1, draft -> {
                draft.edits++;
                authors.findById(1L)
                        .map(author -> (Author) Hibernate.unproxy(author))
                        .orElseThrow()
                        .drafts++;
            });
        });
        assertThat(load()).extracting("title", "edits").containsExactly("pending", 2);
        assertThat(storedLines()).containsExactly("pending");
        assertThat(authors.findById(1L).orElseThrow())
                .extracting("name", "drafts", "version")
                .containsExactly("renamed", 2, 2L);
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
            editor.locked(() -> assertThat(seen).extracting("name", "version").containsExactly("theirs", 1L));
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
    void aRepositoryInterfacesMethodsAreLocked() {
        assertThat(drafts.namesHeldFor("a")).containsExactly("title:a");
        assertThat(drafts.findFirstByTitle("untitled")).isPresent();
        try (HeldLock other = Apps.occupy(locks, "title:untitled")) {
            assertThat(drafts.findFirstByTitle("untitled")).isEmpty();
        }
    }
}
