package io.namedlocks.probe;

import io.namedlocks.spring.LeaderRound;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Asks for the same round twice in one period. */
@Component
record RoundProbe(Report report) implements Probe {
    @Component
    static class Report {
        @LeaderRound(name = "report", period = "1h")
        public Optional<String> send() {
            return Optional.of("ran");
        }
    }

    @Override
    public String run() {
        return "round " + report.send().orElse("skipped") + ", then "
                + report.send().orElse("skipped");
    }
}
