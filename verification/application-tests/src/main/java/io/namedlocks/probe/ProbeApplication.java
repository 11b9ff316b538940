package io.namedlocks.probe;

import io.namedlocks.NamedLockRegistry;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Runs each probe once, and ends. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableAsync
@EnableScheduling
public class ProbeApplication {
    public static void main(String[] args) {
        try (ConfigurableApplicationContext context = SpringApplication.run(ProbeApplication.class, args)) {
            System.out.println("boot " + SpringBootVersion.getVersion());
            context.getBeanProvider(Probe.class).forEach(probe -> System.out.println(probe.run()));
            System.out.println("left " + Probe.held(context.getBean(NamedLockRegistry.class)));
        }
    }
}
