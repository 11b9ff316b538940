package io.namedlocks.spring.integration;

import static io.namedlocks.spring.support.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.autoconfigure.IntegrationLockRegistryAutoConfiguration;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.test.LockCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.integration.aggregator.AggregatingMessageHandler;
import org.springframework.integration.aggregator.DefaultAggregatingMessageGroupProcessor;
import org.springframework.integration.channel.QueueChannel;
import org.springframework.integration.store.MessageGroupStore;
import org.springframework.integration.store.SimpleMessageStore;
import org.springframework.integration.support.MessageBuilder;
import org.springframework.integration.support.leader.LockRegistryLeaderInitiator;
import org.springframework.integration.support.locks.DefaultLockRegistry;
import org.springframework.integration.support.locks.LockRegistry;

class IntegrationLockRegistryTest {
    @AutoClose
    private final LockCluster cluster = LockCluster.start();

    @Configuration(proxyBeanMethods = false)
    static class Election {
        @Bean
        LockRegistryLeaderInitiator leaderInitiator(LockRegistry<?> lockRegistry) {
            return new LockRegistryLeaderInitiator(lockRegistry);
        }
    }

    @Test
    void theLeaderInitiatorElectsOneNodeAndTheOtherAfterALoss() {
        onNode("a", a -> {
            eventually(() -> a.getContext().isLeader());
            onNode("b", b -> {
                cluster.awaitWaiters("integration:leader", 1);
                assertThat(b.getContext().isLeader()).isFalse();

                cluster.disconnect("a");
                cluster.advance(Duration.ofMinutes(1));
                eventually(() -> b.getContext().isLeader() && !a.getContext().isLeader());

                cluster.reconnect("a");
                b.stop();
                eventually(() -> a.getContext().isLeader());
            });
        });
    }

    private void onNode(String name, Consumer<LockRegistryLeaderInitiator> test) {
        runner().withBean(NamedLockRegistry.class, () -> cluster.node(name), bean -> bean.setDestroyMethodName(""))
                .withUserConfiguration(Election.class)
                .run(context -> test.accept(context.getBean(LockRegistryLeaderInitiator.class)));
    }

    @Test
    void aggregatorsOnTwoNodesReleaseEachGroupOnceAndWhole() {
        MessageGroupStore store = new SimpleMessageStore();
        QueueChannel released = new QueueChannel();
        List<CompletableFuture<Void>> senders = Stream.of("a", "b")
                .map(node -> {
                    AggregatingMessageHandler aggregator =
                            new AggregatingMessageHandler(new DefaultAggregatingMessageGroupProcessor(), store);
                    aggregator.setLockRegistry(new IntegrationLockRegistry(cluster.node(node)));
                    aggregator.setOutputChannel(released);
                    aggregator.setReleaseStrategy(group -> {
                        assertThat(cluster.node(node).query("integration:").held())
                                .anyMatch(lock -> lock.node().equals(node));
                        return group.size() == 2;
                    });
                    return CompletableFuture.runAsync(
                            () -> IntStream.range(0, 200)
                                    .forEach(order -> aggregator.handleMessage(MessageBuilder.withPayload(node)
                                            .setCorrelationId(order)
                                            .build())),
                            task -> new Thread(task).start());
                })
                .toList();
        senders.forEach(CompletableFuture::join);

        assertThat(released.clear())
                .hasSize(200)
                .extracting(message -> Set.copyOf((Collection<?>) message.getPayload()))
                .allMatch(Set.of("a", "b")::equals);
        assertThat(cluster.node("a").query().held()).isEmpty();
    }

    @Test
    void withoutAPrefixAKeyIsTheNameThatOtherCodeLocks() {
        LockRegistry<Lock> registry = new IntegrationLockRegistry(cluster.node("a"), "");
        cluster.holdElsewhere("draft:7");
        assertThat(registry.obtain("draft:7").tryLock()).isFalse();
        assertThatThrownBy(() -> registry.executeLocked("draft:7", Duration.ofMillis(10), () -> {}))
                .hasMessageContaining("draft:7");
    }

    @Test
    void aKeyWhoseTextMayDifferBetweenNodesIsRefused() {
        assertThatThrownBy(() -> new IntegrationLockRegistry(cluster.node("a")).obtain(new Object()))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("java.lang.Object");
    }

    @Test
    void theApplicationsOwnRegistryWinsAndTheLibraryIsOptional() {
        runner().withBean(DefaultLockRegistry.class)
                .run(context -> assertThat(context).hasSingleBean(LockRegistry.class));
        runner().withClassLoader(new FilteredClassLoader(LockRegistry.class))
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean("integrationLockRegistry"));
    }

    @Test
    void theManualsExampleHoldsTheName() {
        NamedLockRegistry locks = cluster.node("a");
        long id = 7;
        List<String> held = new ArrayList<>();
        Runnable update = () -> held.addAll(Apps.held(locks));

        Lock lock = locks.asLock("draft:" + id);
        lock.lock();
        try {
            update.run();
        } finally {
            lock.unlock();
        }

        assertThat(held).containsExactly("draft:7");
        assertThat(Apps.held(locks)).isEmpty();
    }

    private static ApplicationContextRunner runner() {
        return Apps.runner().withConfiguration(AutoConfigurations.of(IntegrationLockRegistryAutoConfiguration.class));
    }
}
