package io.namedlocks.spring.autoconfigure;

import io.namedlocks.store.StoreSetupException;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/** Stops an application on an older Boot, where it would start and then miss a class. This class links nothing that is new in Boot 4. */
final class BootVersionCheck implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        String version = SpringBootVersion.getVersion();
        if (version != null && version.matches("[123]\\..*")) {
            throw new StoreSetupException(
                    "Named Locks needs Spring Boot 4.0 or later, but the application runs on " + version + ".",
                    "Upgrade Spring Boot, or use named-locks-core, which needs no Spring, in place of the starter.");
        }
    }
}
