package io.namedlocks.spring.internal.tx;

import io.namedlocks.HeldLock;
import io.namedlocks.StaleSnapshotException;
import io.namedlocks.spi.LockNames;
import java.sql.Blob;
import java.sql.Clob;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.hibernate.Hibernate;
import org.hibernate.LockMode;
import org.hibernate.Session;
import org.hibernate.bytecode.enhance.spi.LazyPropertyInitializer;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.PersistentAttributeInterceptable;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.engine.spi.Status;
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
 * database. It leaves the version alone: a write that rests on the old state must still fail. See {@link NewerVersions}.
 */
final class LoadedEntity {

    private final Object entity;
    private final EntityEntry entry;
    private final SessionImplementor session;
    private final HeldLock lock;
    private final EntityPersister persister;
    private final Type[] types;

    LoadedEntity(SessionImplementor session, Object entity, EntityEntry entry, HeldLock lock) {
        this.session = session;
        this.entity = entity;
        this.entry = entry;
        this.lock = lock;
        persister = entry.getPersister();
        types = persister.getPropertyTypes();
    }

    static boolean canGoStale(EntityEntry entry) {
        return (entry.getStatus() == Status.MANAGED || entry.getStatus() == Status.READ_ONLY)
                && entry.isExistsInDatabase()
                && entry.getPersister().isMutable();
    }

    Class<?> type() {
        return persister.getMappedClass();
    }

    Object id() {
        return entry.getId();
    }

    /** Whether the session still has the entity as it had when this object was made. */
    private boolean isManaged() {
        return entry.equals(session.getPersistenceContextInternal().getEntry(entity)) && canGoStale(entry);
    }

    /** Takes another session's copy of the entity, or null if its row is gone. */
    void catchUpWith(@Nullable Object copy) {
        if (!isManaged()) {
            return; // It was detached along with a deleted parent.
        } else if (copy == null) {
            if (!hasPendingChanges()) {
                session.detach(entity);
            }
            return;
        }
        Object stored = Hibernate.unproxy(copy);
        int index = versionIndex();
        Object version = index < 0 ? null : persister.getValue(stored, index);
        boolean newer = version != null && !types[index].isEqual(entry.getVersion(), version);
        if (newer && hasPendingChanges()) {
            return; // The flush will fail on the version.
        } else if (persister.optimisticLockStyle().isAllOrDirty()) {
            whenReadAgain(this::readAgain);
            return; // Its state as loaded stands in for a version.
        }
        merge(stored);
        if (newer) {
            whenReadAgain(() -> adoptVersion(Objects.requireNonNull(version)));
        }
    }

    private void whenReadAgain(Runnable adoption) {
        Object version = entry.getVersion();
        NewerVersions.add(session, entry.getEntityKey(), () -> {
            if (isManaged() && Objects.equals(version, entry.getVersion()) && !hasPendingChanges()) {
                adoption.run();
            }
        });
    }

    private void readAgain() {
        try (Session reader = HibernateSessions.readerBeside(session)) {
            Optional.ofNullable(reader.find(type(), id())).ifPresent(this::merge);
        }
    }

    /** Brings all but the version up to date. */
    private void merge(Object copy) {
        Object[] current = persister.getValues(entity);
        Object[] loaded = loaded(current);
        // Nobody else can have changed a row that this transaction has written, though the database may have rounded
        // it.
        boolean written = entry.getLockMode() == LockMode.WRITE;
        for (int i = 0; i < types.length; i++) {
            if (i != versionIndex()
                    && current[i] != LazyPropertyInitializer.UNFETCHED_PROPERTY
                    && (!written || hasCollection(types[i]))) {
                String name = persister.getPropertyNames()[i];
                Object stored = persister.getValue(copy, i);
                int index = i;
                merge(
                        name,
                        types[i],
                        loaded[i],
                        current[i],
                        stored == LazyPropertyInitializer.UNFETCHED_PROPERTY
                                        && copy instanceof PersistentAttributeInterceptable lazy
                                ? lazy.$$_hibernate_getInterceptor().readObject(copy, name, null)
                                : stored,
                        (inEntity, asLoaded) -> {
                            persister.setValue(entity, index, inEntity);
                            loaded[index] = asLoaded;
                        });
            }
        }
    }

    private void merge(
            String name,
            Type type,
            @Nullable Object loaded,
            @Nullable Object current,
            @Nullable Object stored,
            BiConsumer<@Nullable Object, @Nullable Object> set) {
        if (type instanceof CollectionType kind) {
            LoadedCollection collection = LoadedCollection.of(session, kind, loaded);
            if (collection != null
                    && collection.differsFrom(stored)
                    && (isPending(type, loaded, current) || !collection.catchUpWith(stored, entity))) {
                throw conflict(name);
            }
        } else if (type instanceof CompositeType parts
                && hasCollection(type)
                && loaded != null
                && current != null
                && stored != null) {
            Object[] before = parts.getPropertyValues(loaded);
            Object[] now = parts.getPropertyValues(current);
            Object[] fresh = parts.getPropertyValues(stored);
            for (int i = 0; i < now.length; i++) {
                int index = i;
                merge(name, parts.getSubtypes()[i], before[i], now[i], fresh[i], (inEntity, asLoaded) -> {
                    now[index] = inEntity;
                    before[index] = asLoaded;
                });
            }
            set.accept(
                    parts.replacePropertyValues(current, now, session),
                    parts.replacePropertyValues(loaded, before, session));
        } else if (isLob(stored) || isLob(loaded)) {
            if (!isPending(type, loaded, current)) { // What is in one can't be compared without reading it all.
                set.accept(stored, stored);
            }
        } else if (differ(type, loaded, stored)) {
            if (isPending(type, loaded, current)) {
                throw conflict(name);
            }
            Object value = type.replace(stored, null, session, entity, new IdentityHashMap<>());
            set.accept(value, type.deepCopy(value, session.getFactory()));
        }
    }

    private StaleSnapshotException conflict(String attribute) {
        return new StaleSnapshotException(
                "Lock " + LockNames.quote(lock.names()) + " was refused, because " + type().getSimpleName() + "."
                        + attribute
                        + " of the entity with id " + LockNames.quote(String.valueOf(id()))
                        + " has changed in the database, and the caller's copy can't take that over,"
                        + " as when it has changed it too. Take the lock before the entity is changed. If the lock does not guard it, set staleReadsOk.");
    }

    private boolean hasPendingChanges() {
        Object[] current = persister.getValues(entity);
        Object[] loaded = loaded(current);
        return IntStream.range(0, types.length)
                .anyMatch(i -> i != versionIndex() && isPending(types[i], loaded[i], current[i]));
    }

    /** A read-only entity has no state as loaded. */
    private Object[] loaded(Object[] current) {
        return Objects.requireNonNullElse(entry.getLoadedState(), current);
    }

    @SuppressWarnings(
            "ReferenceEquality") // a collection or a large object that was replaced is a change, whatever is in it
    private boolean isPending(Type type, @Nullable Object loaded, @Nullable Object current) {
        if (loaded == LazyPropertyInitializer.UNFETCHED_PROPERTY
                || current == LazyPropertyInitializer.UNFETCHED_PROPERTY) {
            return false;
        } else if (type instanceof CollectionType kind) {
            LoadedCollection collection = LoadedCollection.of(session, kind, current);
            return current != loaded || (collection != null && collection.isChanged());
        } else if (type instanceof CompositeType parts && hasCollection(type) && loaded != null && current != null) {
            return IntStream.range(0, parts.getSubtypes().length)
                    .anyMatch(i -> isPending(
                            parts.getSubtypes()[i],
                            parts.getPropertyValue(loaded, i, session),
                            parts.getPropertyValue(current, i, session)));
        }
        return (isLob(loaded) || isLob(current)) ? loaded != current : differ(type, loaded, current);
    }

    private boolean differ(Type type, @Nullable Object one, @Nullable Object other) {
        return one != other && !type.isEqual(one, other, session.getFactory());
    }

    private static boolean isLob(@Nullable Object value) {
        return value instanceof Blob || value instanceof Clob;
    }

    private static boolean hasCollection(Type type) {
        return type instanceof CollectionType
                || (type instanceof CompositeType composite
                        && Arrays.stream(composite.getSubtypes()).anyMatch(LoadedEntity::hasCollection));
    }

    /** Goes through the mapping, because the persister's own method for this differs between Hibernate 7 releases. */
    private int versionIndex() {
        EntityVersionMapping mapping = persister.getVersionMapping();
        return mapping == null ? -1 : mapping.getVersionAttribute().getStateArrayPosition();
    }

    private void adoptVersion(Object version) {
        if (entry.getLoadedState() == null) {
            persister.setValue(entity, versionIndex(), version);
        } else {
            LockMode mode = entry.getLockMode();
            entry.forceLocked(entity, version); // The one call that sets the version and leaves dirty tracking alone.
            entry.setLockMode(mode);
        }
    }
}
