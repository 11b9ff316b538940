package io.namedlocks.internal.leaders;

import static java.time.temporal.ChronoUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.Round;
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.internal.RegistryBuilder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class TimetableTest {
    private static final Instant TEN = Instant.parse("2030-01-01T10:00:00Z");

    @Test
    void aTickThatComesJustBeforeItsInstantWaitsForIt() {
        try (DefaultRegistry registry = new RegistryBuilder().build()) {
            Clock clock = Clock.offset(Clock.systemUTC(), Duration.between(Instant.now(), TEN.minusMillis(300)));
            Timetable hourly =
                    new Timetable(clock, after -> after.truncatedTo(HOURS).plus(1, HOURS));
            Round round = registry.round("job").at(hourly.clock(), hourly.following());

            assertThat(round.callIfDue(lock -> clock.instant()).value()).isAfterOrEqualTo(TEN);

            assertThat(registry.admin().rounds("", "", 1).get(0).scheduled()).isEqualTo(TEN);
        }
    }

    @Test
    void aClaimThatLandsInTheNextPeriodUsesUpThatOneToo() {
        try (DefaultRegistry registry = new RegistryBuilder().build()) {
            InstantSource slowClaim =
                    () -> TEN.plusSeconds(registry.admin().rounds("", "", 1).isEmpty() ? -60 : 1);
            Timetable hourly = new Timetable(
                    slowClaim.withZone(ZoneOffset.UTC),
                    after -> after.truncatedTo(HOURS).plus(1, HOURS));
            Round round = registry.round("job").at(hourly.clock(), hourly.following());

            assertThat(round.callIfDue(lock -> true).skipped()).isFalse();
            assertThat(round.callIfDue(lock -> true).skipped()).isTrue();
        }
    }
}
