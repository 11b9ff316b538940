package io.namedlocks.spring.internal.declared;

import io.namedlocks.Round;
import io.namedlocks.spi.LockNames;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.format.annotation.DurationFormat;
import org.springframework.format.datetime.standard.DurationFormatterUtils;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.config.TaskManagementConfigUtils;
import org.springframework.scheduling.config.TaskSchedulerRouter;
import org.springframework.scheduling.support.CronExpression;
import org.springframework.util.PlaceholderResolutionException;
import org.springframework.util.StringUtils;

/** Finds when a round is due, by reading its {@link Scheduled} annotations as Spring's own scheduling does. */
final class ScheduleReader {
    private static final Pattern EVERY_HOUR = Pattern.compile("(?i)@hourly|\\S+\\s+\\S+\\s+(\\*|0-23|\\S+/\\d+)\\s.*");

    private final ConfigurableListableBeanFactory beans;
    private final EmbeddedValueResolver resolver;

    /** {@code everyHour} is false for a cron with fixed hours, which runs once in the hour that a change of the clocks repeats. */
    private record Cron(CronExpression expression, boolean everyHour, ZoneId zone, Clock clock) {
        @Nullable
        Instant next(Instant after) {
            ZonedDateTime next = expression.next(after.atZone(zone));
            while (next != null && !everyHour && !next.equals(next.withEarlierOffsetAtOverlap())) {
                next = expression.next(next);
            }
            return next == null ? null : next.toInstant();
        }
    }

    ScheduleReader(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        this.resolver = new EmbeddedValueResolver(beans);
    }

    UnaryOperator<Round> read(DeclaredRound declared) {
        Duration period = declared.period();
        return round -> {
            try {
                return period != null ? round.every(period) : fromSchedules(declared, round);
            } catch (IllegalArgumentException failure) {
                throw declared.refuse(
                        "its schedule or period is not valid: " + failure.getMessage() + ".",
                        "Correct it, or the property that it comes from.");
            }
        };
    }

    /** A call can't tell which timer it comes from. So instants are pooled, and the shortest interval stands for all. */
    private Round fromSchedules(DeclaredRound declared, Round round) {
        List<Cron> crons = new ArrayList<>();
        List<Round> rates = new ArrayList<>();
        List<Round> delays = new ArrayList<>();
        boolean disabled = false;
        for (Scheduled scheduled : declared.schedules()) {
            if (isUnsetAndUnused(scheduled)) {
                disabled = true;
                continue;
            }
            String cron = resolve(scheduled.cron());
            if (cron.equals(Scheduled.CRON_DISABLED)) {
                disabled = true;
            } else if (!cron.isEmpty()) {
                crons.add(cron(cron, scheduled));
            }
            ChronoUnit unit = scheduled.timeUnit().toChronoUnit();
            duration(scheduled.fixedRate(), scheduled.fixedRateString(), unit)
                    .map(round::atFixedRate)
                    .ifPresent(rates::add);
            duration(scheduled.fixedDelay(), scheduled.fixedDelayString(), unit)
                    .map(declared.holdsUpItsTimer() ? round::withFixedDelay : round::atFixedRate)
                    .ifPresent(delays::add);
        }
        if (crons.isEmpty() && rates.isEmpty() && delays.isEmpty() && !disabled) {
            throw declared.refuse(
                    "no period follows from its annotations.",
                    "Add @Scheduled with a cron, fixedRate or fixedDelay, or set a period, as in period = \"10m\".");
        }
        Round shortest = Stream.concat(rates.stream(), delays.stream())
                .min(Comparator.comparing(Round::period))
                .orElse(round);
        return crons.isEmpty() ? shortest : shortest.at(crons.get(0).clock(), after -> earliest(crons, after));
    }

    /** Where scheduling is off, as in a test or a web-only profile, Spring does not need a schedule's properties either. */
    private boolean isUnsetAndUnused(Scheduled scheduled) {
        if (beans.containsLocalBean(TaskManagementConfigUtils.SCHEDULED_ANNOTATION_PROCESSOR_BEAN_NAME)) {
            return false;
        }
        try {
            return Stream.of(
                            scheduled.cron(),
                            scheduled.zone(),
                            scheduled.fixedRateString(),
                            scheduled.fixedDelayString())
                    .anyMatch(text -> resolve(text).contains("${"));
        } catch (PlaceholderResolutionException unset) {
            return true;
        }
    }

    private static @Nullable Instant earliest(List<Cron> crons, Instant after) {
        return crons.stream()
                .map(cron -> cron.next(after))
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private Cron cron(String text, Scheduled scheduled) {
        Clock clock = clockOf(scheduled.scheduler());
        String zone = resolve(scheduled.zone());
        Cron cron = new Cron(
                CronExpression.parse(text),
                EVERY_HOUR.matcher(text.strip()).matches(),
                zone.isBlank()
                        ? clock.getZone()
                        : StringUtils.parseTimeZoneString(zone).toZoneId(),
                clock);
        if (cron.next(clock.instant()) == null) {
            throw new IllegalArgumentException("the cron expression " + LockNames.quote(text) + " never fires");
        }
        return cron;
    }

    /** The clock of the scheduler that Spring picks: the one that is named, the only one, or the one of the usual name. */
    private Clock clockOf(String qualifier) {
        String name = resolve(qualifier);
        if (name.isEmpty()) {
            TaskScheduler only = beans.getBeanProvider(TaskScheduler.class).getIfUnique();
            if (only != null) {
                return only.getClock();
            }
            name = TaskSchedulerRouter.DEFAULT_TASK_SCHEDULER_BEAN_NAME;
        }
        return BeanFactoryAnnotationUtils.qualifiedBeansOfType(beans, TaskScheduler.class, name).values().stream()
                .findFirst()
                .map(TaskScheduler::getClock)
                .orElseGet(Clock::systemDefaultZone);
    }

    private Optional<Duration> duration(long number, String written, ChronoUnit unit) {
        String text = resolve(written);
        if (!text.isEmpty()) {
            return Optional.of(DurationFormatterUtils.detectAndParse(text, DurationFormat.Unit.fromChronoUnit(unit)));
        }
        return number < 0 ? Optional.empty() : Optional.of(Duration.of(number, unit));
    }

    private String resolve(String text) {
        return text.isBlank() ? "" : Objects.requireNonNullElse(resolver.resolveStringValue(text), "");
    }
}
