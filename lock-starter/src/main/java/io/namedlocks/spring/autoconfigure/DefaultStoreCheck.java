package io.namedlocks.spring.autoconfigure;

import static io.namedlocks.spring.internal.declared.OptionalLibraries.CLIENTS;

import io.namedlocks.spring.NamedLocksProperties;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.StoreSetupException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.cloud.CloudPlatform;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Stops an application that has not chosen a store, and shows signs of having several instances. Each would lock alone. */
record DefaultStoreCheck(NamedLocksProperties properties, ApplicationContext context)
        implements SmartInitializingSingleton {

    private static final Pattern EMBEDDED = Pattern.compile(
            "jdbc:(h2|hsqldb|derby|sqlite):(?!(tcp:|ssl:|hsqls?:|https?:)?//).*", Pattern.CASE_INSENSITIVE);

    @Override
    public void afterSingletonsInstantiated() {
        if (properties.store() != null || context.getBeanNamesForType(LockStore.class).length > 0) {
            return;
        }
        boolean redis =
                hasBeanOf(CLIENTS.subList(0, 2)) || context.getEnvironment().containsProperty("named-locks.redis.url");
        boolean sql = context.getBeanProvider(DataSource.class).stream().anyMatch(source -> !isEmbedded(source));
        CloudPlatform platform = CloudPlatform.getActive(context.getEnvironment());
        String sign;
        if (StringUtils.hasLength(properties.namespace())) {
            sign = "named-locks.namespace is";
        } else if (platform != null && platform != CloudPlatform.NONE) {
            sign = "the application runs on " + platform + ", where it is likely to have several instances";
        } else if (redis || sql || hasBeanOf(CLIENTS) || hasRemoteR2dbc()) {
            sign = "the application has a " + (redis ? "Redis" : "database") + " that other instances may share";
        } else {
            return;
        }
        String namespace = StringUtils.hasLength(properties.namespace())
                ? properties.namespace()
                : context.getEnvironment()
                        .getProperty("spring.application.name", "my-app")
                        .replaceAll("[^\\w.:-]", "-");
        throw new StoreSetupException(
                "named-locks.store is not set, and " + sign + ". The default store would lock within each JVM only.",
                """
            Set named-locks.store to redis or jdbc, to lock across all instances:

                named-locks.store=%s
                named-locks.namespace=%s

            Or, if one JVM is all that the locks must cover:

                named-locks.store=memory""".formatted(sql && !redis ? "jdbc" : "redis", namespace));
    }

    private boolean hasBeanOf(List<String> types) {
        ClassLoader loader = context.getClassLoader();
        return types.stream()
                .anyMatch(type -> ClassUtils.isPresent(type, loader)
                        && BeanFactoryUtils.beanNamesForTypeIncludingAncestors(
                                                context, ClassUtils.resolveClassName(type, loader))
                                        .length
                                > 0);
    }

    private boolean hasRemoteR2dbc() {
        return hasBeanOf(List.of("io.r2dbc.spi.ConnectionFactory"))
                && !context.getEnvironment()
                        .getProperty("spring.r2dbc.url", ":h2:")
                        .contains(":h2:");
    }

    private static boolean isEmbedded(DataSource source) {
        try (Connection connection = source.getConnection()) {
            return EMBEDDED.matcher(connection.getMetaData().getURL()).matches();
        } catch (SQLException | RuntimeException unreachable) {
            return false; // An embedded one would have answered.
        }
    }
}
