package io.namedlocks.spring.autoconfigure;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.namedlocks.spring.autoconfigure.RedisLockStoreAutoConfiguration.StoreWithClient;
import io.namedlocks.store.StoreSetupException;
import io.namedlocks.store.redis.RedisLockStore;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisSocketConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConverters;
import org.springframework.data.redis.connection.lettuce.RedisCredentialsProviderFactory;

/**
 * The settings of the application's connection factory, where properties, connection details, SSL bundles and customizers
 * have all come together. The store gets a client of its own, since the factory's ends whenever the context is paused.
 */
final class LettuceSettings {
    private final RedisConfiguration servers;
    private final LettuceClientConfiguration client;
    private final RedisCredentialsProviderFactory credentials;

    private LettuceSettings(LettuceClientConfiguration client, RedisConfiguration servers) {
        this.servers = servers;
        this.client = client;
        credentials = client.getRedisCredentialsProviderFactory().orElse(new RedisCredentialsProviderFactory() {});
    }

    /**
     * The factory has no getter for a static primary and replicas, and then shows the default server, localhost. Only its field
     * tells the two apart, and that of a proxy which hides its target is empty.
     */
    private static Optional<RedisConfiguration> serversOf(LettuceConnectionFactory factory) {
        RedisStandaloneConfiguration single = factory.getStandaloneConfiguration();
        RedisStandaloneConfiguration unset = new RedisStandaloneConfiguration();
        boolean isSet = !single.getHostName().equals(unset.getHostName()) || single.getPort() != unset.getPort();
        DirectFieldAccessor fields =
                new DirectFieldAccessor(Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(factory), factory));
        return Stream.of(
                        factory.getClusterConfiguration(),
                        factory.getSentinelConfiguration(),
                        factory.getSocketConfiguration(),
                        isSet ? single : null)
                .<RedisConfiguration>flatMap(Stream::ofNullable)
                .findFirst()
                .or(() -> Optional.of("configuration")
                        .filter(fields::isReadableProperty)
                        .map(fields::getPropertyValue)
                        .map(RedisConfiguration.class::cast));
    }

    /** Where the server is not known, the store borrows the factory's client, which knows it. */
    static StoreWithClient createStore(BeanFactory beans) {
        RedisConnectionFactory factory =
                beans.getBeanProvider(RedisConnectionFactory.class).getIfUnique();
        if (factory == null) {
            throw new StoreSetupException(
                    "named-locks.store is redis, but the application has no RedisConnectionFactory, or several.",
                    "Set named-locks.redis.url; or add spring-boot-starter-data-redis and set spring.data.redis.*, or mark one factory @Primary.");
        }
        if (!(factory instanceof LettuceConnectionFactory lettuce)) {
            throw new StoreSetupException(
                    "Named locks need the Lettuce client, but the application connects to Redis with "
                            + factory.getClass().getSimpleName() + ".",
                    "Set named-locks.redis.url, which gives the locks a client of their own. Or, in place of Jedis, set"
                            + " spring.data.redis.client-type to lettuce.");
        }
        return serversOf(lettuce)
                .map(servers -> new LettuceSettings(lettuce.getClientConfiguration(), servers).createStore())
                .orElseGet(() -> new StoreWithClient(
                        RedisLockStore.of((RedisClient) lettuce.getRequiredNativeClient()), () -> {}));
    }

    private StoreWithClient createStore() {
        RedisClient own = client.getClientResources().map(RedisClient::create).orElseGet(RedisClient::create);
        client.getClientOptions().ifPresent(own::setOptions);
        if (servers instanceof RedisClusterConfiguration cluster) {
            List<RedisURI> nodes = cluster.getClusterNodes().stream()
                    .map(node -> secured(RedisURI.create(node.getRequiredHost(), node.getRequiredPort())))
                    .toList();
            return new StoreWithClient(RedisLockStore.ofCluster(own, nodes), own::shutdown);
        }
        RedisURI uri = address();
        uri.setDatabase(RedisConfiguration.getDatabaseOrElse(servers, () -> 0));
        return new StoreWithClient(RedisLockStore.of(own, uri), own::shutdown);
    }

    private RedisURI address() {
        if (servers instanceof RedisSentinelConfiguration sentinels) {
            RedisURI uri = secured(LettuceConverters.sentinelConfigurationToRedisURI(sentinels));
            for (RedisURI sentinel : uri.getSentinels()) {
                secured(sentinel).setCredentialsProvider(credentials.createSentinelCredentialsProvider(sentinels));
            }
            return uri;
        }
        if (servers instanceof RedisSocketConfiguration socket) {
            return secured(RedisURI.Builder.socket(socket.getSocket()).build());
        }
        var server = servers instanceof RedisStaticMasterReplicaConfiguration group
                ? group.getNodes().get(0)
                : (RedisConfiguration.WithHostAndPort) servers;
        return secured(RedisURI.create(server.getHostName(), server.getPort()));
    }

    private RedisURI secured(RedisURI uri) {
        uri.setSsl(client.isUseSsl());
        uri.setVerifyPeer(client.getVerifyMode());
        uri.setStartTls(client.isStartTls());
        client.getClientName().ifPresent(uri::setClientName);
        var provider = credentials.createCredentialsProvider(servers);
        if (provider != null) {
            uri.setCredentialsProvider(provider);
        }
        return uri;
    }
}
