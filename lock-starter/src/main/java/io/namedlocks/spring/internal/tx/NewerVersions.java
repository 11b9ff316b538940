package io.namedlocks.spring.internal.tx;

import io.namedlocks.HeldLock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.intercept.MethodInterceptor;
import org.hibernate.Hibernate;
import org.hibernate.SessionEventListener;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.EntityKey;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.LoadEvent;
import org.hibernate.event.spi.LoadEventListener;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;

/**
 * The versions that a session's entities take over if locked code reads them again. Until then each keeps the version that
 * it was loaded with, so a write that rests on the old read fails as it would without the lock.
 *
 * <p>Hibernate announces a {@code find}, but not that a query has returned an entity which it had already. So the results
 * of Spring Data's repositories are looked at too. A read of any other kind leaves the old version.
 */
@SuppressWarnings("serial") // a session is not serialized in the middle of a request
final class NewerVersions implements SessionEventListener {

    private static final Map<Object, NewerVersions> BY_SESSION = new ConcurrentHashMap<>();
    private static final Set<Object> FACTORIES = Collections.newSetFromMap(new WeakHashMap<>());

    private final SessionImplementor session;
    private final Map<EntityKey, Runnable> adoptions = new HashMap<>();
    private final List<HeldLock> locks = new ArrayList<>();

    private NewerVersions(SessionImplementor session) {
        this.session = session;
        session.addEventListeners(this);
        synchronized (FACTORIES) {
            if (FACTORIES.add(session.getFactory())) {
                session.getFactory()
                        .getEventEngine()
                        .getListenerRegistry()
                        .getEventListenerGroup(EventType.LOAD)
                        .prependListener(NewerVersions::onLoad);
            }
        }
    }

    /** Sets what to do when an entity is read again. */
    static void add(SessionImplementor session, EntityKey key, Runnable adoption) {
        BY_SESSION
                .computeIfAbsent(session, unknown -> new NewerVersions(session))
                .adoptions
                .put(key, adoption);
    }

    /** Reads count for as long as this lock is open. */
    static void offerUnder(SessionImplementor session, HeldLock lock) {
        NewerVersions versions = BY_SESSION.get(session);
        if (versions != null) {
            versions.locks.removeIf(earlier -> !earlier.isHeld());
            versions.locks.add(lock);
        }
    }

    /** Looks at a bean's results, if it is a repository. */
    static void watch(Object bean) {
        if (bean instanceof Advised proxy
                && !proxy.isFrozen()
                && Arrays.stream(proxy.getProxiedInterfaces())
                        .anyMatch(type -> type.getName().equals("org.springframework.data.repository.Repository"))) {
            proxy.addAdvice(0, (MethodInterceptor) call -> {
                Object result = call.proceed();
                if (!BY_SESSION.isEmpty() && !call.getMethod().getName().startsWith("save")) {
                    HibernateSessions.ofThisThread().stream()
                            .map(BY_SESSION::get)
                            .filter(Objects::nonNull)
                            .forEach(versions -> versions.returned(result));
                }
                return result;
            });
        }
    }

    private void returned(@Nullable Object result) {
        if (result instanceof Optional<?> optional) {
            returned(optional.orElse(null));
        } else if (result != null && Hibernate.isInitialized(result)) {
            EntityEntry entry = session.getPersistenceContextInternal().getEntry(Hibernate.unproxy(result));
            if (entry != null) {
                read(entry.getEntityKey());
            } else if (result instanceof Collection<?>
                    || result.getClass().getName().startsWith("org.springframework.data.domain.")) {
                // A page or a slice. Any other iterable may be one that can be walked only once.
                (result instanceof Iterable<?> several ? several : List.of()).forEach(this::returned);
            }
        }
    }

    private static void onLoad(LoadEvent event, LoadEventListener.LoadType type) {
        NewerVersions versions = BY_SESSION.get(event.getSession());
        if (versions != null && (type == LoadEventListener.GET || type == LoadEventListener.LOAD)) {
            EntityPersister persister =
                    event.getFactory().getMappingMetamodel().findEntityDescriptor(event.getEntityClassName());
            if (persister != null
                    && persister.getIdentifierMapping().getJavaType().isInstance(event.getEntityId())) {
                versions.read(event.getSession().generateEntityKey(event.getEntityId(), persister));
            }
        }
    }

    private void read(EntityKey key) {
        Runnable adoption = locks.stream().anyMatch(HeldLock::isHeld) ? adoptions.remove(key) : null;
        if (adoption != null) {
            adoption.run();
        }
    }

    @Override
    public void end() {
        BY_SESSION.remove(session);
    }
}
