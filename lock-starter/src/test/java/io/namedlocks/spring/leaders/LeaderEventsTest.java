package io.namedlocks.spring.leaders;

import static io.namedlocks.spring.support.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.Leadership;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.LeaderElectedEvent;
import io.namedlocks.spring.LeaderRevokedEvent;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;

class LeaderEventsTest {
    private final ApplicationContextRunner runner =
            LeaderApps.runner(App.class, Diary.class).withPropertyValues("named-locks.shutdown-grace=30s");

    static class App {
        /** Leads before any event listener is in place. */
        @Bean
        Leadership leadership(NamedLockRegistry locks) {
            Leadership leadership = locks.elect("indexer");
            eventually(leadership::isLeader);
            return leadership;
        }
    }

    /** Stops in the phase in which Boot's web server drains. */
    static class Diary implements SmartLifecycle {
        final List<String> entries = new CopyOnWriteArrayList<>();
        private boolean running;

        @EventListener
        void elected(LeaderElectedEvent event) {
            entries.add(event.name() + " elected");
        }

        @EventListener
        void revoked(LeaderRevokedEvent event) {
            entries.add(event.name() + " revoked");
        }

        @Override
        public void start() {
            running = true;
        }

        @Override
        public void stop() {
            running = false;
            entries.add("server stopped");
        }

        @Override
        public boolean isRunning() {
            return running;
        }

        @Override
        public int getPhase() {
            return DEFAULT_PHASE - 1024;
        }
    }

    @Test
    void everyTermIsPublishedFromStartUpOnAndTheLastEndsBeforeTheServerStops() {
        runner.run(context -> {
            List<String> entries = context.getBean(Diary.class).entries;
            eventually(() -> entries.size() == 1);
            context.getBean(Leadership.class).resign();
            eventually(() -> entries.size() == 3);

            context.close();

            assertThat(entries)
                    .containsExactly(
                            "indexer elected",
                            "indexer revoked",
                            "indexer elected",
                            "indexer revoked",
                            "server stopped");
        });
    }

    @Test
    void aContextThatIsOnlyStoppedKeepsItsLeader() {
        runner.run(context -> {
            List<String> entries = context.getBean(Diary.class).entries;
            eventually(() -> entries.size() == 1);

            context.stop();
            context.start();

            assertThat(context.getBean(Leadership.class).isLeader()).isTrue();
            assertThat(entries).containsExactly("indexer elected", "server stopped");
        });
    }
}
