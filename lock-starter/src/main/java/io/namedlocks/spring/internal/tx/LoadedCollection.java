package io.namedlocks.spring.internal.tx;

import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.Hibernate;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.type.CollectionType;
import org.hibernate.type.EntityType;
import org.hibernate.type.IdentifierBagType;
import org.hibernate.type.Type;
import org.jspecify.annotations.Nullable;
import org.springframework.util.CollectionUtils;

/** A collection of a managed entity, which is brought up to date in place, so that references to it stay good. */
record LoadedCollection(SessionImplementor session, CollectionType type, PersistentCollection<?> collection) {

    static @Nullable LoadedCollection of(SessionImplementor session, CollectionType type, @Nullable Object value) {
        Object managed = value != null && type.isArrayType()
                ? session.getPersistenceContextInternal().getCollectionHolder(value)
                : value;
        return managed instanceof PersistentCollection<?> collection
                ? new LoadedCollection(session, type, collection)
                : null;
    }

    private CollectionPersister persister() {
        return session.getFactory().getMappingMetamodel().getCollectionDescriptor(type.getRole());
    }

    boolean isChanged() {
        return collection.isDirty()
                || (collection.getStoredSnapshot() != null && !collection.equalsSnapshot(persister()));
    }

    /** Whether it was read, and another session's copy has other elements than it had then. */
    boolean differsFrom(@Nullable Object stored) {
        return collection.wasInitialized()
                && collection.getStoredSnapshot() != null
                && stored != null
                && !contentOf(collection.getStoredSnapshot()).equals(contentOf(stored));
    }

    /** How often each element occurs at each index, in a form that belongs to no session. */
    private Map<List<Object>, Long> contentOf(Object elements) {
        Stream<Map.Entry<Object, Object>> entries;
        boolean indexed = persister().hasIndex();
        if (elements instanceof Map<?, ?> map) {
            entries = map.entrySet().stream()
                    .map(entry -> new AbstractMap.SimpleEntry<>(indexed ? keyOf(entry.getKey()) : 0, entry.getValue()));
        } else {
            List<?> list = elements instanceof Collection<?> all
                    ? new ArrayList<>(all)
                    : CollectionUtils.arrayToList(elements);
            entries = IntStream.range(0, list.size())
                    .mapToObj(i -> new AbstractMap.SimpleEntry<>(indexed ? i : 0, list.get(i)));
        }
        Type element = type.getElementType(session.getFactory());
        return entries.collect(Collectors.groupingBy(
                entry -> List.of(entry.getKey(), new Element(element, entry.getValue(), session.getFactory())),
                Collectors.counting()));
    }

    private Object keyOf(Object key) {
        return session.getFactory().getMappingMetamodel().isEntityClass(Hibernate.getClassLazy(key))
                ? session.getFactory().getPersistenceUnitUtil().getIdentifier(key)
                : key;
    }

    /** Entities are equal by their ids, and embeddables by their attributes. */
    private record Element(Type type, @Nullable Object value, SessionFactoryImplementor factory) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Element that && type.isEqual(value, that.value, factory);
        }

        @Override
        public int hashCode() {
            return value == null ? 0 : type.getHashCode(value, factory);
        }
    }

    /** Returns false for an array, whose length is fixed, and for a bag with ids of its own, which can't be copied. */
    boolean catchUpWith(@Nullable Object stored, Object owner) {
        if (type.isArrayType() || type instanceof IdentifierBagType || stored == null) {
            return false;
        }
        if (type.getElementType(session.getFactory()) instanceof EntityType entities) {
            // In one query, and as entities where the copy alone would give proxies.
            Collection<?> elements = stored instanceof Map<?, ?> map ? map.values() : (Collection<?>) stored;
            session.findMultiple(
                    entities.getReturnedClass(),
                    elements.stream()
                            .filter(Objects::nonNull)
                            .map(session.getFactory().getPersistenceUnitUtil()::getIdentifier)
                            .toList());
        }
        type.replaceElements(stored, collection, owner, new IdentityHashMap<>(), session);
        session.getPersistenceContextInternal().getCollectionEntry(collection).postInitialize(collection, session);
        collection.clearDirty();
        return true;
    }
}
