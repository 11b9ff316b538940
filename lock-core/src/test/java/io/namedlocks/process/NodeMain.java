package io.namedlocks.process;

import io.namedlocks.LockLostException;
import io.namedlocks.NamedLockRegistry;
import java.io.IOException;
import java.time.Duration;

/** A node in a process of its own. It asks for the lock, holds it until its input has a line, and prints what happens. */
public final class NodeMain {
    static final String NAME = "job";
    static final Duration LEASE = Duration.ofSeconds(2);

    private NodeMain() {}

    static NamedLockRegistry registry(StoreFactory stores, String address, String namespace) {
        return NamedLockRegistry.builder()
                .store(stores.connect(address))
                .namespace(namespace)
                .lease(LEASE)
                .shutdownGrace(Duration.ZERO)
                .build();
    }

    static NamedLockRegistry registry(String[] args) throws ReflectiveOperationException {
        StoreFactory stores = Class.forName(args[0])
                .asSubclass(StoreFactory.class)
                .getConstructor()
                .newInstance();
        return registry(stores, args[1], args[2]);
    }

    /** Takes the class of a {@link StoreFactory}, an address and a namespace. */
    public static void main(String[] args) throws ReflectiveOperationException, IOException {
        try (NamedLockRegistry locks = registry(args)) {
            locks.request(NAME).waitForever().interruptOnLoss(false).run(lock -> {
                System.out.println("token " + lock.token());
                if (System.in.read() >= 0) {
                    System.out.println("held " + lock.isHeld());
                }
            });
            System.out.println("ended normally");
        } catch (LockLostException e) {
            System.out.println("ended lost");
        }
    }
}
