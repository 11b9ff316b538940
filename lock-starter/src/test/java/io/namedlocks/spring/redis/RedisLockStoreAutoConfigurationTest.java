package io.namedlocks.spring.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.AbstractRedisClient;
import io.namedlocks.LockStoreException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.autoconfigure.NamedLocksAutoConfiguration;
import io.namedlocks.spring.autoconfigure.RedisLockStoreAutoConfiguration;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.StoreSetupException;
import io.namedlocks.testservers.Ports;
import io.namedlocks.testservers.Programs;
import io.namedlocks.testservers.RedisCluster;
import io.namedlocks.testservers.RedisSentinels;
import io.namedlocks.testservers.RedisServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

class RedisLockStoreAutoConfigurationTest {
    private static final String STATE = "named-locks:{shop}:state";
    private static final RedisServer REDIS = RedisServer.started("--requirepass", "secret");

    private final ApplicationContextRunner withoutRedis = new ApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(NamedLocksAutoConfiguration.class, RedisLockStoreAutoConfiguration.class))
            .withPropertyValues("named-locks.store=Redis", "named-locks.namespace=shop", "named-locks.lease=2s");
    private final ApplicationContextRunner runner = withoutRedis.withConfiguration(
            AutoConfigurations.of(DataRedisAutoConfiguration.class, SslAutoConfiguration.class));

    @AfterAll
    static void stopRedis() {
        REDIS.close();
    }

    private ApplicationContextRunner with(String... settings) {
        return runner.withPropertyValues(
                Stream.of(settings).map(each -> "spring.data.redis." + each).toArray(String[]::new));
    }

    private ApplicationContextRunner at(int port) {
        return with("host=127.0.0.1", "port=" + port);
    }

    private static void assertLocksIn(RedisServer server, int database, ApplicationContextRunner runner) {
        runner.run(context -> {
            String record = context.getBean(NamedLockRegistry.class)
                    .request("draft")
                    .call(lock -> server.cli("-n", "" + database, "HVALS", STATE));
            assertThat(record).containsPattern("(?m)^1:\\d+;");
        });
    }

    private static void assertRefused(ApplicationContextRunner runner, String... said) {
        runner.run(context -> assertThat(
                        Stream.iterate(context.getStartupFailure(), cause -> cause != null, Throwable::getCause))
                .filteredOn(StoreSetupException.class::isInstance)
                .singleElement()
                .satisfies(failure -> assertThat(failure).hasMessageContainingAll(said)));
    }

    @Test
    void theStoreUsesTheApplicationsUserPasswordAndDatabase() {
        REDIS.cli("ACL", "SETUSER", "app", "on", ">word", "~*", "&*", "+@all");

        assertLocksIn(
                REDIS,
                4,
                with("host=127.0.0.1", "port=" + REDIS.port(), "username=app", "password=word", "database=4"));
    }

    @Test
    void itPublishesNeitherAFactoryNorAClientAndOutlivesAStoppedContext() {
        with("url=redis://:secret@127.0.0.1:" + REDIS.port(), "client-name=shop-1")
                .run(context -> {
                    assertThat(context)
                            .getBeanNames(RedisConnectionFactory.class)
                            .containsOnly("redisConnectionFactory");
                    assertThat(context).doesNotHaveBean(AbstractRedisClient.class);

                    context.stop();
                    context.start();

                    context.getBean(NamedLockRegistry.class).request("draft").run(lock -> {});
                    // The lease's connection is replaced all the time.
                    Apps.eventually(() -> REDIS.cli("CLIENT", "LIST")
                                    .lines()
                                    .filter(line -> line.contains("name=shop-1"))
                                    .count()
                            == 3);
                });
        assertThat(REDIS.cli("CLIENT", "LIST")).doesNotContain("name=shop-1");
    }

    @Test
    void connectionDetailsAreFollowed() {
        assertLocksIn(
                REDIS, 5, runner.withBean(DataRedisConnectionDetails.class, () -> new DataRedisConnectionDetails() {
                    @Override
                    public String getPassword() {
                        return "secret";
                    }

                    @Override
                    public Standalone getStandalone() {
                        return Standalone.of(REDIS.host(), REDIS.port(), 5);
                    }
                }));
    }

    @Test
    void theApplicationsOwnFactoryIsFollowed() {
        RedisStandaloneConfiguration server = new RedisStandaloneConfiguration(REDIS.host(), REDIS.port());
        server.setPassword("secret");

        assertLocksIn(
                REDIS, 0, runner.withBean(RedisConnectionFactory.class, () -> new LettuceConnectionFactory(server)));
    }

    @Test
    void aProxyOfTheFactoryIsSeenThrough() {
        ApplicationContextRunner proxied = withProxy(proxy -> {});

        assertLocksIn(REDIS, 6, proxied);
        proxied.run(context -> assertThatCode(() -> lockAfterAPause(context)).doesNotThrowAnyException());
    }

    @Test
    void aFactoryWhoseAddressCannotBeReadLendsItsClientUntilAPause() {
        ApplicationContextRunner opaque = withProxy(proxy -> proxy.setOpaque(true));

        assertLocksIn(REDIS, 6, opaque);
        opaque.run(
                context -> assertThatThrownBy(() -> lockAfterAPause(context)).isInstanceOf(LockStoreException.class));
    }

    private ApplicationContextRunner withProxy(Consumer<ProxyFactory> change) {
        RedisStandaloneConfiguration server = new RedisStandaloneConfiguration(REDIS.host(), REDIS.port());
        server.setPassword("secret");
        server.setDatabase(6);
        return runner.withBean(RedisConnectionFactory.class, () -> {
            ProxyFactory proxy = new ProxyFactory(new LettuceConnectionFactory(
                    (RedisConfiguration) server, LettuceClientConfiguration.defaultConfiguration()));
            proxy.setProxyTargetClass(true);
            change.accept(proxy);
            return (RedisConnectionFactory) proxy.getProxy();
        });
    }

    private static void lockAfterAPause(ConfigurableApplicationContext context) {
        context.stop();
        context.start();
        context.getBean(NamedLockRegistry.class)
                .request("draft")
                .timeout(Duration.ofSeconds(3))
                .run(lock -> {});
    }

    @Test
    void ofAStaticPrimaryAndReplicasTheFirstIsUsed() {
        assertLocksIn(REDIS, 0, with("masterreplica.nodes=127.0.0.1:" + REDIS.port(), "password=secret"));
    }

    @Test
    void sentinelsAreFollowed() {
        try (RedisSentinels group = RedisSentinels.started("secret")) {
            assertLocksIn(
                    group.first(),
                    2,
                    withoutRedis.withPropertyValues("named-locks.redis.url=redis-sentinel://secret@" + group.nodes()
                            + "/2#" + RedisSentinels.MASTER));
            for (RedisServer sentinel : group.sentinels()) {
                sentinel.cli(
                        "ACL SETUSER watcher on >eye +@connection +sentinel|master +sentinel|sentinels".split(" "));
                sentinel.cli("ACL", "SETUSER", "default", "off");
            }

            assertLocksIn(
                    group.first(),
                    2,
                    with(
                            "sentinel.master=" + RedisSentinels.MASTER,
                            "sentinel.nodes=" + group.nodes(),
                            "sentinel.username=watcher",
                            "sentinel.password=eye",
                            "password=secret",
                            "database=2"));
        }
    }

    @Test
    void aClusterIsFoundFromOneOfItsNodes() {
        RedisCluster cluster = RedisCluster.shared();
        RedisServer owner = cluster.primaryOf(STATE);
        RedisServer other = cluster.servers().get((cluster.servers().indexOf(owner) + 1) % 3);

        assertLocksIn(owner, 0, with("cluster.nodes=127.0.0.1:" + other.port(), "password=" + RedisCluster.PASSWORD));
        assertLocksIn(
                owner,
                0,
                withoutRedis.withPropertyValues(
                        "named-locks.redis.url=redis://127.0.0.1:" + other.port(),
                        "named-locks.redis.password=" + RedisCluster.PASSWORD,
                        "named-locks.redis.cluster=true"));
    }

    @Test
    void tlsUsesTheSslBundleAndRefusesAnUnknownCertificate(@TempDir Path files) {
        String key = files.resolve("key.pem").toString();
        String certificate = files.resolve("certificate.pem").toString();
        List<String> openssl = new ArrayList<>(List.of(Programs.find("openssl").toString(), "req", "-x509", "-nodes"));
        openssl.addAll(List.of("-newkey", "rsa:2048", "-keyout", key, "-out", certificate, "-subj", "/CN=redis"));
        openssl.addAll(List.of("-addext", "subjectAltName=IP:127.0.0.1"));
        Programs.run(openssl);
        int port = Ports.free();
        try (RedisServer server = RedisServer.started(
                "--tls-port",
                "" + port,
                "--tls-key-file",
                key,
                "--tls-cert-file",
                certificate,
                "--tls-ca-cert-file",
                certificate)) {
            ApplicationContextRunner withBundle = at(port).withPropertyValues(
                            "spring.ssl.bundle.pem.redis.keystore.private-key=file:" + key,
                            "spring.ssl.bundle.pem.redis.keystore.certificate=file:" + certificate,
                            "spring.ssl.bundle.pem.redis.truststore.certificate=file:" + certificate);
            assertLocksIn(server, 0, withBundle.withPropertyValues("spring.data.redis.ssl.bundle=redis"));
            ApplicationContextRunner byUrl =
                    withBundle.withPropertyValues("named-locks.redis.url=rediss://127.0.0.1:" + port);
            assertLocksIn(server, 0, byUrl.withPropertyValues("named-locks.redis.ssl-bundle=redis"));
            assertRefused(byUrl, "PKIX");
            assertRefused(at(port).withPropertyValues("spring.data.redis.ssl.enabled=true"), "PKIX", "TLS");
        }
    }

    @Test
    void aWrongPasswordStopsTheStartUp() {
        assertRefused(
                at(REDIS.port()).withPropertyValues("spring.data.redis.password=wrong"), "spring.data.redis.password");
    }

    @Test
    void anUnsafeEvictionPolicyStopsTheStartUp() {
        try (RedisServer cache = RedisServer.started("--maxmemory-policy", "allkeys-lru")) {
            assertRefused(at(cache.port()), "allkeys-lru", "noeviction");
        }
    }

    @Test
    void aMissingNamespaceStopsTheStartUp() {
        at(REDIS.port())
                .withPropertyValues("named-locks.namespace=")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("named-locks.namespace"));
    }

    @Test
    void jedisStopsTheStartUp() {
        assertRefused(
                at(REDIS.port()).withPropertyValues("spring.data.redis.client-type=jedis"),
                "JedisConnectionFactory",
                "named-locks.redis.url",
                "client-type to lettuce");
    }

    private static String urlOf(int database) {
        return "named-locks.redis.url=redis://:secret@127.0.0.1:" + REDIS.port() + "/" + database;
    }

    @Test
    void aUrlOfItsOwnWorksBesideAnyClientOrNone() {
        try (RedisServer cache = RedisServer.started("--maxmemory-policy", "allkeys-lru")) {
            for (String client : List.of("lettuce", "jedis")) {
                assertLocksIn(
                        REDIS,
                        6,
                        at(cache.port()).withPropertyValues("spring.data.redis.client-type=" + client, urlOf(6)));
            }
            assertThat(cache.cli("DBSIZE")).isEqualTo("0");
        }
        assertLocksIn(
                REDIS,
                6,
                withoutRedis
                        .withPropertyValues(urlOf(6))
                        .withClassLoader(new FilteredClassLoader("org.springframework.data.redis")));
    }

    @Test
    void aUrlTakesCredentialsFromProperties() {
        REDIS.cli("ACL", "SETUSER", "locks", "on", ">p@ss/w:rd", "~*", "&*", "+@all");
        assertLocksIn(
                REDIS,
                6,
                withoutRedis.withPropertyValues(
                        "named-locks.redis.url=redis://127.0.0.1:" + REDIS.port() + "/6",
                        "named-locks.redis.username=locks",
                        "named-locks.redis.password=p@ss/w:rd"));
    }

    @Test
    void aBadUrlStopsTheStartUpAndItsPasswordIsNotShown() {
        for (String url : List.of(
                "redis://:hunter2 @127.0.0.1:1",
                "http://:hunter2@127.0.0.1:1",
                ":hunter2@127.0.0.1:1",
                "redis://:hunter2@127.0.0.1:" + REDIS.port())) {
            ApplicationContextRunner app = withoutRedis.withPropertyValues("named-locks.redis.url=" + url);
            assertRefused(app, "named-locks.redis");
            app.run(context -> assertThat(
                            Stream.iterate(context.getStartupFailure(), cause -> cause != null, Throwable::getCause))
                    .noneMatch(cause -> cause.toString().contains("hunter2")));
        }
        assertRefused(
                at(REDIS.port()).withPropertyValues("named-locks.redis.password=x"), "Set named-locks.redis.url too");
        assertRefused(
                withoutRedis.withPropertyValues(urlOf(6), "named-locks.redis.ssl-bundle=absent"),
                "named-locks.redis.ssl-bundle");
        assertRefused(
                withoutRedis.withPropertyValues(urlOf(6)).withClassLoader(new FilteredClassLoader("io.lettuce")),
                "io.lettuce:lettuce-core");
    }

    @ParameterizedTest
    @ValueSource(strings = {"io.lettuce", "org.springframework.data.redis"})
    void aMissingLibraryStopsTheStartUp(String hidden) {
        assertRefused(
                withoutRedis.withClassLoader(new FilteredClassLoader(hidden)),
                hidden,
                "spring-boot-starter-data-redis");
    }

    @Test
    void aMissingConnectionFactoryStopsTheStartUp() {
        assertRefused(withoutRedis, "no RedisConnectionFactory");
    }

    @Test
    void anotherStoreOrTheApplicationsOwnRegistryNeedsNoRedis() {
        withoutRedis
                .withPropertyValues("named-locks.store=memory")
                .run(context -> assertThat(context).doesNotHaveBean(LockStore.class));
        withoutRedis
                .withBean(NamedLockRegistry.class, NamedLockRegistry::inMemory)
                .run(context -> assertThat(context).hasNotFailed());
    }
}
