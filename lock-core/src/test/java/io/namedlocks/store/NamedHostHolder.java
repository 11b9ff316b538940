package io.namedlocks.store;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.resource.ClientResources;
import io.namedlocks.HeldLock;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.store.jdbc.JdbcLockStore;
import io.namedlocks.store.jdbc.UrlStores;
import io.namedlocks.store.redis.RedisLockStore;
import io.namedlocks.testservers.DnsName;
import io.namedlocks.testservers.JavaProcess;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Properties;

/** A process that holds the name {@code k} in a store that it reaches by a {@link DnsName}, with the JVM's cache as it comes. */
public record NamedHostHolder(JavaProcess process) implements AutoCloseable {
    public static final Duration LEASE = Duration.ofSeconds(4);

    /** What the store is built from. */
    public enum Given {
        URL,
        DATA_SOURCE,
        REDIS_WITH_THE_JVMS_RESOLVER
    }

    public static NamedHostHolder start(DnsName name, Given given, String url, String namespace) {
        JavaProcess process = JavaProcess.main(NamedHostHolder.class)
                .jvmOptions(name.jvmOption())
                .args(given.name(), url.replace("127.0.0.1", DnsName.HOST), namespace)
                .start();
        process.awaitLine("holding");
        return new NamedHostHolder(process);
    }

    public boolean isHeld() {
        process.send("");
        return Boolean.parseBoolean(process.awaitLine("held "));
    }

    @Override
    public void close() {
        process.close();
    }

    public static void main(String[] args) throws IOException {
        LockStore store = switch (Given.valueOf(args[0])) {
            case URL -> JdbcLockStore.builder(args[1], new Properties()).build();
            case DATA_SOURCE -> new UrlStores().connect(args[1]);
            case REDIS_WITH_THE_JVMS_RESOLVER ->
                RedisLockStore.of(
                                RedisClient.create(ClientResources.builder()
                                        .addressResolverGroup(DefaultAddressResolverGroup.INSTANCE)
                                        .build()),
                                RedisURI.create(args[1]))
                        .trustFailover()
                        .justStarted();
        };
        HeldLock lock = NamedLockRegistry.builder()
                .store(store)
                .namespace(args[2])
                .lease(LEASE)
                .build()
                .request("k")
                .acquire();
        System.out.println("holding");
        BufferedReader questions = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        while (questions.readLine() != null) {
            System.out.println("held " + lock.isHeld());
        }
    }
}
