package io.namedlocks.spring.internal.tx;

import java.sql.Blob;
import java.sql.Clob;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.stream.IntStream;
import org.hibernate.Hibernate;
import org.hibernate.LockMode;
import org.hibernate.bytecode.enhance.spi.LazyPropertyInitializer;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.engine.spi.Status;
import org.hibernate.event.internal.EvictVisitor;
import org.hibernate.metamodel.mapping.EntityVersionMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.type.CollectionType;
import org.hibernate.type.CompositeType;
import org.hibernate.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * A managed entity that was loaded before a lock was taken.
 *
 * <p>{@code refresh} would discard its pending changes and those it cascades to, and {@code detach} would break lazy
 * loading. So this is a three-way merge, in place, of the state as loaded, as it is in memory, and as it is in the
 * database. An attribute with a pending change keeps it. If the database has changed that one too, the entity also keeps
 * its old version, so that optimistic locking reports the conflict.
 */
final class LoadedEntity {
    private final SessionImplementor session;
    private final Object entity;
    private final EntityEntry entry;
    private final EntityPersister persister;
    private final Type[] types;
    private final Object[] current;
    private final Object[] loaded;

    LoadedEntity(SessionImplementor session, Object entity, EntityEntry entry) {
        this.session = session;
        this.entity = entity;
        this.entry = entry;
        persister = entry.getPersister();
        types = persister.getPropertyTypes();
        current = persister.getValues(entity);
        loaded = Objects.requireNonNullElse(entry.getLoadedState(), current); // A read-only entity has none.
    }

    static boolean canGoStale(EntityEntry entry) {
        return (entry.getStatus() == Status.MANAGED || entry.getStatus() == Status.READ_ONLY)
                && entry.isExistsInDatabase()
                && entry.getPersister().isMutable();
    }

    Object id() {
        return entry.getId();
    }

    /** Takes another session's copy of the entity, or null if its row is gone. */
    void catchUpWith(@Nullable Object copy) {
        if (!session.getPersistenceContextInternal().isEntryFor(entity)) {
            return; // It was detached along with a deleted parent.
        }
        if (copy == null) {
            if (IntStream.range(0, types.length).noneMatch(this::isPending)) {
                session.detach(entity);
            }
            return;
        }
        Object[] stored = persister.getValues(Hibernate.unproxy(copy));
        int version = versionIndex();
        boolean conflict = false;
        for (int i = 0; i < types.length; i++) {
            if (isPending(i)) {
                conflict |= types[i] instanceof CollectionType || differ(i, loaded[i], stored[i]);
            } else if (types[i] instanceof CollectionType type) {
                unload(i, type);
            } else if (i != version && differ(i, loaded[i], stored[i])) {
                set(i, types[i].replace(stored[i], null, session, entity, new IdentityHashMap<>()));
            }
        }
        if (version >= 0 && !conflict && differ(version, loaded[version], stored[version])) {
            setVersion(version, stored[version]);
        }
    }

    @SuppressWarnings("ReferenceEquality") // a collection that was replaced is a change, whatever is in it
    private boolean isPending(int i) {
        if (!(types[i] instanceof CollectionType type)) {
            return differ(i, loaded[i], current[i]);
        }
        if (!(current[i] instanceof PersistentCollection<?> collection)) {
            return current[i] != null && current[i] != LazyPropertyInitializer.UNFETCHED_PROPERTY;
        }
        return collection != loaded[i]
                || collection.isDirty()
                || (collection.wasInitialized()
                        && !collection.equalsSnapshot(
                                session.getFactory().getMappingMetamodel().getCollectionDescriptor(type.getRole())));
    }

    private boolean differ(int i, @Nullable Object one, @Nullable Object other) {
        return one != other
                && isComparable(one)
                && isComparable(other)
                && !embedsCollection(types[i])
                && !types[i].isEqual(one, other, session.getFactory());
    }

    private static boolean isComparable(@Nullable Object value) {
        return value != LazyPropertyInitializer.UNFETCHED_PROPERTY && !(value instanceof Blob || value instanceof Clob);
    }

    private static boolean embedsCollection(Type type) {
        return type instanceof CompositeType composite
                && Arrays.stream(composite.getSubtypes())
                        .anyMatch(part -> part instanceof CollectionType || embedsCollection(part));
    }

    /** Replaces a collection that has been read with one that will be read at its next use. */
    private void unload(int i, CollectionType type) {
        if (current[i] instanceof PersistentCollection<?> collection && collection.wasInitialized()) {
            Object key = type.getKeyOfOwner(entity, session);
            if (key != null) {
                new EvictVisitor(session.asEventSource(), entity).evictCollection(collection, type);
                set(i, type.getCollection(key, session, entity, false));
            }
        }
    }

    /** Goes through the mapping, because the persister's own method for this differs between Hibernate 7 releases. */
    private int versionIndex() {
        EntityVersionMapping mapping = persister.getVersionMapping();
        return mapping == null ? -1 : mapping.getVersionAttribute().getStateArrayPosition();
    }

    private void set(int i, @Nullable Object value) {
        persister.setValue(entity, i, value);
        loaded[i] = types[i].deepCopy(value, session.getFactory());
    }

    private void setVersion(int i, Object version) {
        if (entry.getLoadedState() == null) {
            set(i, version);
        } else {
            LockMode mode = entry.getLockMode();
            entry.forceLocked(entity, version); // The one call that sets the version and leaves dirty tracking alone.
            entry.setLockMode(mode);
        }
    }
}
