package io.namedlocks.sample;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.scheduling.annotation.EnableScheduling;

/** The sample. The locks need no set-up beyond the starter on the class path. */
@SpringBootApplication
@EnableScheduling
public class SampleApplication {
    /** Starts the sample with Boot's ordinary arguments. */
    public static void main(String[] args) {
        SpringApplication.run(SampleApplication.class, args);
    }
}
