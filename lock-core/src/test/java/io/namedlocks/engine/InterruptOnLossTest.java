package io.namedlocks.engine;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.onThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.LockRequest;
import io.namedlocks.NamedLockRegistry;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class InterruptOnLossTest {

    @Test
    void theInterruptOfALossThatRacesWithTheEndOfTheBodyNeverOutlivesIt() {
        try (NamedLockRegistry locks = NamedLockRegistry.inMemory()) {
            AtomicBoolean over = new AtomicBoolean();
            LockRequest request = locks.request("x");
            var thief = onThread("thief", () -> {
                while (!over.get()) {
                    request.steal()
                            .acquireAsync()
                            .thenAccept(HeldLock::close)
                            .exceptionally(lost -> null)
                            .join();
                }
                return null;
            });
            var holder = onThread("holder", () -> {
                Random random = new Random(1);
                for (int losses = 0; losses < 3000; ) {
                    try {
                        int spins = random.nextInt(200);
                        request.run(lock -> {
                            for (int i = 0; i < spins; i++) {
                                Thread.onSpinWait();
                            }
                            if (spins % 8 == 0) {
                                LockSupport.parkNanos(1); // Lets the thief in where both share one processor.
                            }
                        });
                    } catch (LockLostException expected) {
                        losses++;
                    }
                    assertThat(Thread.interrupted()).isFalse();
                }
                return null;
            });
            try {
                done(holder);
            } finally {
                over.set(true);
                done(thief);
            }
        }
    }

    @Test
    void anOuterBodyThatLostItsLockStaysInterruptedAfterAnInnerOneEnds() {
        try (NamedLockRegistry locks = NamedLockRegistry.inMemory()) {
            assertThatThrownBy(() -> locks.request("outer").run(outer -> {
                        assertThatThrownBy(() -> locks.request("inner").run(inner -> {
                                    locks.evict("inner", inner.token());
                                    locks.evict("outer", outer.token());
                                }))
                                .isInstanceOf(LockLostException.class);
                        assertThat(Thread.currentThread().isInterrupted()).isTrue();
                    }))
                    .isInstanceOf(LockLostException.class);
            assertThat(Thread.interrupted()).isFalse();
        }
    }
}
