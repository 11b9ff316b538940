package io.namedlocks.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;

/** Seeded damage to stored text, for the tests of the decoders. */
public final class Damage {
    private static final int CASES = 10_000;
    private static final List<String> INTRUDERS = List.of(
            ".",
            ";",
            "@",
            ",",
            "#",
            ":",
            "=",
            "!",
            "+",
            "-",
            "-6",
            "0",
            "99999999999999999999",
            "2147483647",
            "\0",
            "é");

    private Damage() {}

    /** Has the check judge many damaged copies of the text. A failure names the copy. */
    public static void check(String intact, Consumer<String> check) {
        Random random = new Random(intact.hashCode());
        for (int i = 0; i < CASES; i++) {
            String damaged = intact;
            for (int blows = 1 + random.nextInt(3); blows > 0; blows--) {
                damaged = strike(damaged, random);
            }
            try {
                check.accept(damaged);
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("Failed on: " + damaged, e);
            }
        }
    }

    /** A store's decoder says that a record is unreadable, or gives entries; it never takes what is there for a free key. */
    public static void checkRecord(String intact, Function<String, StoreRecord> decoder) {
        assertThat(decoder.apply(intact).entries())
                .containsExactly(
                        new Entry("a", "n1", 41, true, Entry.NEVER, "1Sx.YQ.Yg"),
                        new Entry("b", "-", 42, false, 1234, "1M"));
        check(intact, text -> {
            StoreRecord record = decoder.apply(text);
            assertThat(record.entries().isEmpty()).isEqualTo(text.isEmpty() || !record.readable());
        });
    }

    private static String strike(String text, Random random) {
        byte[] bytes = text.getBytes(UTF_8);
        int from = random.nextInt(text.length() + 1);
        int to = Math.min(text.length(), from + random.nextInt(8));
        return switch (random.nextInt(6)) {
            case 0 -> text.substring(0, from);
            case 1 -> text.substring(0, from) + text.substring(to);
            case 2 -> text.substring(0, to) + text.substring(from);
            case 3 -> text.substring(0, from) + INTRUDERS.get(random.nextInt(INTRUDERS.size())) + text.substring(to);
            case 4 -> {
                if (bytes.length > 0) {
                    bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
                }
                yield new String(bytes, UTF_8);
            }
            default -> {
                byte[] noise = new byte[to - from];
                random.nextBytes(noise);
                yield text.substring(0, from) + new String(noise, UTF_8) + text.substring(to);
            }
        };
    }

    /** A record whose only entry has this payload. */
    public static StoreRecord recordOf(String key, String payload) {
        return new StoreRecord(key, 1, List.of(new Entry("e", "n", 7, false, Entry.NEVER, payload)));
    }
}
