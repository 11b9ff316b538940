package io.namedlocks.process;

import static io.namedlocks.contract.Waits.done;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.contract.Philosophers;
import io.namedlocks.contract.Waits;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** The odd seats of a table of five philosophers, in a process of their own. They reach right once the input has a line. */
public final class DinersMain {
    static final int SEATS = 5;

    private DinersMain() {}

    /** Seats philosophers, and returns once each has the left fork. Each meal gives its failure as one line, or "ate". */
    static List<CompletableFuture<String>> seat(NamedLockRegistry locks, CompletableFuture<?> reachRight, int... seats)
            throws InterruptedException {
        CountDownLatch haveLeft = new CountDownLatch(seats.length);
        List<CompletableFuture<String>> meals = IntStream.of(seats)
                .mapToObj(seat -> Philosophers.leftThenRight(locks, seat, SEATS, () -> {
                            haveLeft.countDown();
                            return reachRight.get();
                        })
                        .handle((ate, failure) ->
                                failure == null ? "ate" : failure.toString().replace('\n', ' ')))
                .toList();
        assertThat(haveLeft.await(Waits.LIMIT.toSeconds(), TimeUnit.SECONDS)).isTrue();
        return meals;
    }

    /** Takes the arguments of {@link NodeMain}. */
    public static void main(String[] args) throws Exception {
        try (NamedLockRegistry locks = NodeMain.registry(args)) {
            CompletableFuture<Integer> reachRight = new CompletableFuture<>();
            List<CompletableFuture<String>> meals = seat(locks, reachRight, 1, 3);
            System.out.println("seated");
            reachRight.complete(System.in.read());
            meals.forEach(meal -> System.out.println("meal " + done(meal)));
        }
    }
}
