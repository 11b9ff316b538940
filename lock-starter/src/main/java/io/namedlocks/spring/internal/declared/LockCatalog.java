package io.namedlocks.spring.internal.declared;

import io.namedlocks.spring.NamedLock;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;

/** The locks that the application's beans declare. */
public final class LockCatalog extends MethodCatalog<DeclaredLock> {
    /**
     * A declared lock of a named bean.
     *
     * @param transactional whether the method is also {@code @Transactional}
     */
    public record Entry(String bean, DeclaredLock lock, boolean transactional) {}

    public LockCatalog(ConfigurableListableBeanFactory beans, Environment environment) {
        super(beans, NamedLock.class, new DeclarationReader(beans, environment)::readerOf);
    }

    /** Every declared lock, by bean and method name. Call it once the singletons are made; it looks at every bean. */
    public List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        forEach((bean, lock) -> entries.add(new Entry(bean, lock, isTransactional(lock))));
        return entries;
    }
}
