package io.namedlocks.campaign;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.RedisClusterURIUtil;
import io.lettuce.core.internal.HostAndPort;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.MappingSocketAddressResolver;
import io.namedlocks.LockStoreException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.jdbc.JdbcLockStore;
import io.namedlocks.store.redis.RedisLockStore;
import java.net.URI;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.mariadb.jdbc.MariaDbDataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Stores and registries from an address. */
final class Stores {
    static final String NAMESPACE = "campaign";
    static final Duration LEASE = Duration.ofSeconds(2);

    private Stores() {}

    static Duration longestLease(Set<Option> options) {
        return LEASE.multipliedBy(options.contains(Option.MIXED_LEASES) ? 3 : 1);
    }

    /** The address is a JDBC or Redis URL, which starts with {@code cluster:} for a Redis Cluster. After a Redis URL may come {@code " port=port"} for each port to divert. */
    static LockStore at(String address) {
        if (address.startsWith("jdbc:postgresql:")) {
            PGSimpleDataSource postgres = new PGSimpleDataSource();
            postgres.setUrl(address);
            return JdbcLockStore.builder(postgres).build();
        } else if (address.startsWith("jdbc:")) {
            try {
                return JdbcLockStore.builder(new MariaDbDataSource(address)).build();
            } catch (SQLException e) {
                throw new IllegalArgumentException(e);
            }
        }
        return Redis.at(List.of(address.split(" ")));
    }

    static NamedLockRegistry.Builder registry(String address) {
        return NamedLockRegistry.builder()
                .store(at(address))
                .namespace(NAMESPACE)
                .lease(LEASE)
                .timeout(Duration.ofMillis(Workload.TIMEOUT_MILLIS));
    }

    /** Builds a registry as a supervisor starts an application: again and again, until the store lets it. */
    static NamedLockRegistry patiently(Supplier<NamedLockRegistry.Builder> settings) {
        for (int tries = 1; ; tries++) {
            try {
                return settings.get().build();
            } catch (LockStoreException e) {
                if (tries == 100) {
                    throw e;
                }
                Workload.rest(300);
            }
        }
    }

    /** On its own, so that a worker on SQL loads none of Lettuce. */
    private static final class Redis {
        static LockStore at(List<String> parts) {
            Map<Integer, Integer> ports = parts.stream()
                    .skip(1)
                    .map(pair -> pair.split("=", 2))
                    .collect(Collectors.toMap(pair -> Integer.valueOf(pair[0]), pair -> Integer.valueOf(pair[1])));
            ClientResources resources = ClientResources.builder()
                    .socketAddressResolver(MappingSocketAddressResolver.create((HostAndPort wanted) -> HostAndPort.of(
                            wanted.getHostText(), ports.getOrDefault(wanted.getPort(), wanted.getPort()))))
                    .build();
            String url = parts.get(0);
            return url.startsWith("cluster:")
                    ? RedisLockStore.of(RedisClusterClient.create(
                            resources, RedisClusterURIUtil.toRedisURIs(URI.create(url.substring("cluster:".length())))))
                    : RedisLockStore.of(RedisClient.create(resources), RedisURI.create(url));
        }
    }
}
