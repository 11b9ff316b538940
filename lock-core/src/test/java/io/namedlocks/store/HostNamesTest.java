package io.namedlocks.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostNamesTest {
    @ParameterizedTest
    @ValueSource(strings = {"db", "pg-1", "redis", "Shop.c9akciq32.eu-west-1.rds.example"})
    void aSpellingComesAgainOnlyAfterTheCacheHasForgottenIt(String host) {
        for (long second = -40; second < 40; second++) {
            String first = spelling(host, second);

            assertThat(first).isEqualToIgnoringCase(host).isNotEqualTo(host.toLowerCase(Locale.ROOT));
            assertThat(LongStream.rangeClosed(second, second + 30)
                            .mapToObj(later -> spelling(host, later))
                            .dropWhile(first::equals))
                    .isNotEmpty()
                    .doesNotContain(first);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql:shop",
                "jdbc:postgresql://[::1]:5432,127.0.0.1/shop?password=a//b,c",
                "jdbc:mariadb://address=(host=localhost)(port=3306)/shop"
            })
    void aUrlWithoutADnsNameStaysAsItIs(String url) {
        assertThat(HostNames.inUrl(url)).isEqualTo(url);
    }

    private static String spelling(String host, long second) {
        return HostNames.spelling(host, TimeUnit.SECONDS.toNanos(second));
    }
}
