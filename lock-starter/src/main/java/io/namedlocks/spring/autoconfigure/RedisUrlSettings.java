package io.namedlocks.spring.autoconfigure;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisCredentialsProvider;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import io.lettuce.core.cluster.RedisClusterURIUtil;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spring.autoconfigure.RedisLockStoreAutoConfiguration.StoreWithClient;
import io.namedlocks.store.StoreSetupException;
import io.namedlocks.store.redis.RedisLockStore;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.boot.ssl.NoSuchSslBundleException;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.util.StringUtils;

/** A Lettuce client for {@code named-locks.redis.url}. It needs nothing of Spring Data Redis. */
final class RedisUrlSettings {
    private RedisUrlSettings() {}

    static StoreWithClient createStore(RedisLockProperties properties, BeanFactory beans) {
        List<RedisURI> addresses = addresses(properties);
        ClientOptions.Builder options = ClientOptions.builder();
        String bundle = properties.sslBundle();
        if (StringUtils.hasText(bundle)) {
            options.sslOptions(sslOptions(bundle, beans));
            for (RedisURI address : addresses) {
                address.setSsl(true);
                address.getSentinels().forEach(sentinel -> sentinel.setSsl(true));
            }
        }
        RedisClient client = RedisClient.create();
        client.setOptions(options.build());
        return new StoreWithClient(
                properties.cluster()
                        ? RedisLockStore.ofCluster(client, addresses)
                        : RedisLockStore.of(client, addresses.get(0)),
                client::shutdown);
    }

    @SuppressWarnings("UnusedException") // its message has the URL, and so perhaps a password
    private static List<RedisURI> addresses(RedisLockProperties properties) {
        List<RedisURI> addresses;
        try {
            URI url = URI.create(Objects.requireNonNull(properties.url()).strip());
            addresses = properties.cluster() ? RedisClusterURIUtil.toRedisURIs(url) : List.of(RedisURI.create(url));
        } catch (RuntimeException e) {
            throw new StoreSetupException(
                    "named-locks.redis.url is not a Redis URL.",
                    "Write it as redis://host:6379/0, rediss://host or redis-sentinel://host1,host2#primary. Put a password"
                            + " with special characters in named-locks.redis.password.");
        }
        String username = properties.username();
        String password = properties.password();
        if (StringUtils.hasLength(password)) {
            RedisCredentials credentials =
                    RedisCredentials.just(StringUtils.hasText(username) ? username : null, password);
            addresses.forEach(
                    address -> address.setCredentialsProvider(RedisCredentialsProvider.from(() -> credentials)));
        } else if (StringUtils.hasText(username)) {
            throw new StoreSetupException(
                    "named-locks.redis has a username, but no password.", "Set named-locks.redis.password too.");
        }
        return addresses;
    }

    private static SslOptions sslOptions(String name, BeanFactory beans) {
        SslBundle bundle;
        try {
            bundle = beans.getBean(SslBundles.class).getBundle(name);
        } catch (NoSuchBeanDefinitionException | NoSuchSslBundleException e) {
            throw new StoreSetupException(
                    "There is no SSL bundle " + LockNames.quote(name) + ".",
                    "Define it under spring.ssl.bundle, or correct named-locks.redis.ssl-bundle.",
                    e);
        }
        SslOptions.Builder ssl = SslOptions.builder()
                .keyManager(bundle.getManagers().getKeyManagerFactory())
                .trustManager(bundle.getManagers().getTrustManagerFactory());
        Optional.ofNullable(bundle.getOptions().getCiphers()).ifPresent(ssl::cipherSuites);
        Optional.ofNullable(bundle.getOptions().getEnabledProtocols()).ifPresent(ssl::protocols);
        return ssl.build();
    }
}
