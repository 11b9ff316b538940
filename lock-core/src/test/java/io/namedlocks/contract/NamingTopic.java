package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.namedlocks.HeldLock;
import io.namedlocks.LockInfo;
import io.namedlocks.LockSnapshot;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Any well-formed text is a name, and no two texts are the same name. */
abstract class NamingTopic extends Topic {
    private static final String LONGEST = "😀".repeat(512);

    private static final List<String> NAMES = List.of(
            "resume",
            "Resume",
            "RESUME",
            "r\u00e9sum\u00e9",
            "re\u0301sume\u0301",
            "resume ",
            " resume",
            "resume\0",
            "resume\0more",
            "resume\n",
            "\uff52esume",
            "stra\u00dfe",
            "strasse",
            "\0",
            " ",
            "{tag}",
            "{tag}x",
            "{}",
            "}{",
            "two words",
            "😀",
            "😁",
            "\ufffd",
            "\uffff",
            "?",
            "it's",
            "\"quoted\"",
            "'); DROP TABLE locks; --",
            "]] return 1 --",
            "100%",
            "100_",
            "100\\",
            "1000",
            "%_\\",
            "*",
            "[a-z]",
            "a,b;c|d=e",
            "#{1+1}",
            "${user}",
            "Aa",
            "BB",
            "x-",
            LONGEST,
            "😀".repeat(511) + "😁",
            "x".repeat(512));

    @Test
    void keepsEveryNameApartAndGivesItBackUnchanged() {
        var holders =
                NAMES.stream().map(name -> a().request(name).acquireAsync()).toList();
        assertThat(holders).map(holder -> done(holder).name()).isEqualTo(NAMES);
        var waiters =
                NAMES.stream().map(name -> b().request(name).acquireAsync()).toList();
        assertWaiting(waiters.toArray(CompletableFuture[]::new));

        LockSnapshot snapshot = b().query();
        assertThat(snapshot.held()).extracting(LockInfo::name).containsExactlyInAnyOrderElementsOf(NAMES);
        assertThat(snapshot.pending()).extracting(LockInfo::name).containsExactlyInAnyOrderElementsOf(NAMES);

        holders.forEach(holder -> done(holder).closeAsync());
        waiters.forEach(waiter -> done(waiter).closeAsync());
    }

    @Test
    void readsAPrefixAsPlainText() {
        try (HeldLock all = hold(a().request(NAMES))) {
            for (String prefix : List.of(
                    "resume",
                    "resume\0",
                    "r\u00e9",
                    "100%",
                    "100_",
                    "100\\",
                    "%",
                    "*",
                    "[",
                    "{",
                    "😀",
                    "\uffff",
                    LONGEST)) {
                assertThat(b().query(prefix).held())
                        .extracting(LockInfo::name)
                        .containsExactlyInAnyOrderElementsOf(all.names().stream()
                                .filter(name -> name.startsWith(prefix))
                                .toList());
            }
        }
    }

    @Test
    void refusesWhatIsNotANameBeforeAnythingIsLocked() {
        for (String name : Arrays.asList(
                null, "", "-", "-reserved", "\ud83d", "x\ude00", "\ude00\ud83d", "x".repeat(513), LONGEST + "x")) {
            assertThatIllegalArgumentException().isThrownBy(() -> a().request(name));
            assertThatIllegalArgumentException().isThrownBy(() -> a().request(NAME, name));
            assertThatIllegalArgumentException().isThrownBy(() -> a().evict(name, 1));
        }
        assertThatIllegalArgumentException().isThrownBy(() -> a().request(List.of()));
        List<String> tooMany = IntStream.rangeClosed(0, 10_000)
                .mapToObj(index -> "name:" + index)
                .toList();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> a().request(tooMany))
                .withMessageContaining("10000");
    }
}
