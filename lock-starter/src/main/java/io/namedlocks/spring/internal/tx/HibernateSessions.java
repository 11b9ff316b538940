package io.namedlocks.spring.internal.tx;

import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hibernate.CacheMode;
import org.hibernate.FlushMode;
import org.hibernate.Session;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.SessionImplementor;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The Hibernate sessions that Spring has bound to this thread, for a transaction or for a whole web request. */
public final class HibernateSessions {
    private HibernateSessions() {}

    /** Notes the entities that are loaded now. The result brings those up to date with the database, each time it is run. */
    public static Runnable refresherOfLoadedEntities() {
        Map<Object, Object> resources = TransactionSynchronizationManager.getResourceMap();
        if (resources.isEmpty()) {
            return () -> {};
        }
        List<Runnable> refreshers = resources.values().stream()
                .map(HibernateSessions::sessionOf)
                .filter(Objects::nonNull)
                .distinct()
                .map(HibernateSessions::refresherOf)
                .toList();
        return () -> refreshers.forEach(Runnable::run);
    }

    /** Writes now what the commit would write. */
    public static void flush(PlatformTransactionManager manager, TransactionStatus transaction) {
        EntityManagerFactory factory =
                manager instanceof JpaTransactionManager jpa ? jpa.getEntityManagerFactory() : null;
        Session session = factory == null ? null : sessionOf(TransactionSynchronizationManager.getResource(factory));
        if (session != null && session.getHibernateFlushMode() != FlushMode.MANUAL && !transaction.isRollbackOnly()) {
            transaction.flush();
        }
    }

    private static @Nullable SessionImplementor sessionOf(@Nullable Object resource) {
        return resource instanceof EntityManagerHolder holder
                        && holder.getEntityManager().isOpen()
                        && holder.getEntityManager().getDelegate() instanceof SessionImplementor session
                ? session
                : null;
    }

    private static Runnable refresherOf(SessionImplementor session) {
        List<Object> entities = Arrays.stream(
                        session.getPersistenceContextInternal().reentrantSafeEntityEntries())
                .map(Map.Entry::getKey)
                .toList();
        return () -> refresh(session, entities);
    }

    /** Reads the rows into a second session on the same connection, with one query for each entity class. */
    private static void refresh(SessionImplementor session, List<Object> entities) {
        Map<Class<?>, List<LoadedEntity>> byClass = new LinkedHashMap<>();
        for (Object entity : entities) {
            EntityEntry entry = session.getPersistenceContextInternal().getEntry(entity);
            if (entry != null && LoadedEntity.canGoStale(entry)) {
                byClass.computeIfAbsent(entry.getPersister().getMappedClass(), type -> new ArrayList<>())
                        .add(new LoadedEntity(session, entity, entry));
            }
        }
        if (byClass.isEmpty()) {
            return;
        }
        try (Session reader = session.sessionWithOptions()
                .connection()
                .flushMode(FlushMode.MANUAL)
                .openSession()) {
            reader.setDefaultReadOnly(true);
            reader.setCacheMode(CacheMode.IGNORE);
            byClass.forEach((type, loaded) -> {
                List<?> fresh = reader.findMultiple(
                        type, loaded.stream().map(LoadedEntity::id).toList());
                for (int i = 0; i < loaded.size(); i++) {
                    loaded.get(i).catchUpWith(fresh.get(i));
                }
            });
        }
    }
}
