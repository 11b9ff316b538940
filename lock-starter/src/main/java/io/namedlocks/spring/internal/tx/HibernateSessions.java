package io.namedlocks.spring.internal.tx;

import io.namedlocks.HeldLock;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.hibernate.CacheMode;
import org.hibernate.Filter;
import org.hibernate.FlushMode;
import org.hibernate.Session;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.resource.jdbc.internal.LogicalConnectionManagedImpl;
import org.hibernate.resource.jdbc.spi.LogicalConnectionImplementor;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.hibernate.HibernateTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.ResourceTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The Hibernate sessions that Spring has bound to this thread, for a transaction or for a whole web request. */
final class HibernateSessions {

    private HibernateSessions() {}

    static List<SessionImplementor> ofThisThread() {
        Map<Object, Object> resources = TransactionSynchronizationManager.getResourceMap();
        return resources.isEmpty()
                ? List.of()
                : resources.values().stream()
                        .map(HibernateSessions::sessionOf)
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList();
    }

    private static @Nullable SessionImplementor sessionOf(@Nullable Object resource) {
        try {
            return resource instanceof EntityManagerHolder holder
                            && holder.getEntityManager().isOpen()
                            && holder.getEntityManager().getDelegate() instanceof SessionImplementor session
                    ? session
                    : null;
        } catch (IllegalStateException onlyStateless) {
            return null; // The holder has no public way to say so.
        }
    }

    /** As {@link io.namedlocks.spi.BlockingHooks#granted}. */
    static void catchUp(HeldLock lock, boolean newly) {
        for (SessionImplementor session : ofThisThread()) {
            if (newly) {
                refresh(session, lock);
            }
            NewerVersions.offerUnder(session, lock);
        }
    }

    /** Reads the rows into a second session on the same connection, with one query for each entity class and kind of collection. */
    private static void refresh(SessionImplementor session, HeldLock lock) {
        Map<Class<?>, List<LoadedEntity>> byClass = Arrays.stream(
                        session.getPersistenceContextInternal().reentrantSafeEntityEntries())
                .filter(loaded -> LoadedEntity.canGoStale(loaded.getValue()))
                .map(loaded -> new LoadedEntity(session, loaded.getKey(), loaded.getValue(), lock))
                .collect(Collectors.groupingBy(LoadedEntity::type, LinkedHashMap::new, Collectors.toList()));
        if (byClass.isEmpty()) {
            return;
        }
        try (Session reader = readerBeside(session)) {
            byClass.forEach((type, loaded) -> {
                List<?> fresh = reader.findMultiple(
                        type, loaded.stream().map(LoadedEntity::id).toList());
                for (int i = 0; i < loaded.size(); i++) {
                    loaded.get(i).catchUpWith(fresh.get(i));
                }
            });
        }
    }

    static Session readerBeside(SessionImplementor session) {
        Session reader = session.sessionWithOptions()
                .connection()
                .flushMode(FlushMode.MANUAL)
                .openSession();
        reader.setCacheMode(CacheMode.IGNORE);
        reader.setFetchBatchSize(100);
        for (String name : session.getLoadQueryInfluencers().getEnabledFilterNames()) {
            Filter filter = reader.enableFilter(name);
            filter.getFilterDefinition().getParameterNames().forEach(parameter -> {
                Object value = session.getEnabledFilter(name).getParameterValue(parameter);
                if (value instanceof Collection<?> several) {
                    filter.setParameterList(parameter, several);
                } else if (value != null) {
                    filter.setParameter(parameter, value);
                }
            });
        }
        return reader;
    }

    /** Writes now what the commit would write. */
    static void flush(PlatformTransactionManager manager, TransactionStatus transaction) {
        Session session = manager instanceof ResourceTransactionManager own
                ? sessionOf(TransactionSynchronizationManager.getResource(own.getResourceFactory()))
                : null;
        if (session != null && session.getHibernateFlushMode() != FlushMode.MANUAL && !transaction.isRollbackOnly()) {
            transaction.flush();
        }
    }

    static @Nullable DataSource dataSourceOf(PlatformTransactionManager manager) {
        if (manager instanceof HibernateTransactionManager hibernate) {
            return hibernate.getDataSource();
        }
        return manager instanceof JpaTransactionManager jpa ? jpa.getDataSource() : null;
    }

    static boolean isConnected() {
        return ofThisThread().stream()
                .anyMatch(session ->
                        session.getJdbcCoordinator().getLogicalConnection().isPhysicallyConnected());
    }

    /** Under open-in-view a session keeps its connection between transactions. It takes another when it next needs one. */
    static void giveBackIdleConnections() {
        for (SessionImplementor session : ofThisThread()) {
            LogicalConnectionImplementor connection =
                    session.getJdbcCoordinator().getLogicalConnection();
            if (connection instanceof LogicalConnectionManagedImpl
                    && connection.isPhysicallyConnected()
                    && !session.isTransactionInProgress()
                    && !connection.getResourceRegistry().hasRegisteredResources()) {
                connection.manualDisconnect();
            }
        }
    }
}
