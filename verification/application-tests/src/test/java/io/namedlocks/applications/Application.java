package io.namedlocks.applications;

import static io.namedlocks.applications.Library.ACTUATOR;
import static io.namedlocks.applications.Library.ASPECTJ;
import static io.namedlocks.applications.Library.JDBC;
import static io.namedlocks.applications.Library.REACTOR;
import static io.namedlocks.applications.Library.REDIS;
import static io.namedlocks.applications.Library.SECURITY;
import static io.namedlocks.applications.Library.TRANSACTIONS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.springframework.util.FileSystemUtils;

/** The applications that the tests build. Each gets the starter by the README's or the guide's dependency block. */
enum Application {
    SHOP(Kind.README),
    SHOP_WITH_REDIS(Kind.README, REDIS),
    SHOP_WITH_JDBC(Kind.README, JDBC),
    BANK(Kind.GUIDE),
    BARE(Kind.PROBE),
    WITH_ACTUATOR_AND_SECURITY(Kind.PROBE, ACTUATOR, SECURITY),
    WITH_REACTOR_AND_ASPECTJ(Kind.PROBE, REACTOR, ASPECTJ),
    BARE_ON_OLDEST_BOOT(Kind.OLDEST_BOOT),
    SHOP_ON_BOOT_3(Kind.README),
    FULL_ON_OLDEST_BOOT(Kind.OLDEST_BOOT, Library.values()),
    AOT_WITH_REDIS(Kind.AOT, REDIS, REACTOR, TRANSACTIONS, ACTUATOR),
    AOT_WITH_JDBC(Kind.AOT, JDBC, TRANSACTIONS);

    private enum Kind {
        README,
        GUIDE,
        PROBE,
        OLDEST_BOOT,
        AOT
    }

    private final Kind kind;

    @SuppressWarnings("ImmutableEnumChecker") // List.of makes it so.
    final List<Library> libraries;

    Application(Kind kind, Library... libraries) {
        this.kind = kind;
        this.libraries = List.of(libraries);
    }

    String bootVersion() {
        if (this == SHOP_ON_BOOT_3) {
            return System.getProperty("refused-boot.version");
        }
        return System.getProperty(kind == Kind.OLDEST_BOOT ? "oldest-boot.version" : "newest-boot.version");
    }

    /** Writes the Maven project. */
    void writeTo(Path project) throws IOException {
        Path resources = Files.createDirectories(project.resolve("src/main/resources"));
        Files.writeString(
                project.resolve("pom.xml"),
                Files.readString(Workshop.TEMPLATES.resolve("application-pom.xml"))
                        .replace("{boot}", bootVersion())
                        .replace("{name}", name())
                        .replace("{aot-phase}", kind == Kind.AOT ? "prepare-package" : "none")
                        .replace(
                                "{dependencies}",
                                (kind == Kind.GUIDE ? Page.GUIDE : Page.README).firstBlock("xml")
                                        + libraries.stream()
                                                .map(each -> each.dependencies)
                                                .collect(Collectors.joining())));
        if (kind == Kind.README) {
            writeShop(Files.createDirectories(project.resolve("src/main/java/com/example")));
        } else if (kind == Kind.GUIDE) {
            writeBank(Files.createDirectories(project.resolve("src/main/java/com/example")), resources);
        } else {
            writeProbe(project.resolve("src/main/java"));
        }
        if (!libraries.isEmpty() && (kind == Kind.README || kind == Kind.AOT)) {
            String properties = Page.README.firstBlock("properties");
            Files.writeString(
                    resources.resolve("application.properties"),
                    libraries.contains(JDBC) ? properties.replace("=redis", "=jdbc") : properties);
        }
    }

    private static void writeShop(Path sources) throws IOException {
        Files.writeString(sources.resolve("Drafts.java"), "package com.example;\n" + Page.README.firstBlock("java"));
        Files.copy(Workshop.TEMPLATES.resolve("ShopApplication.java"), sources.resolve("ShopApplication.java"));
    }

    private static void writeBank(Path sources, Path resources) throws IOException {
        Files.writeString(sources.resolve("Accounts.java"), "package com.example;\n" + Page.GUIDE.firstBlock("java"));
        Files.copy(Workshop.TEMPLATES.resolve("BankApplication.java"), sources.resolve("BankApplication.java"));
        Files.writeString(resources.resolve("application.properties"), Page.GUIDE.firstBlock("properties"));
    }

    private void writeProbe(Path sources) throws IOException {
        FileSystemUtils.copyRecursively(Path.of("src/main/java"), sources);
        if (!libraries.contains(REACTOR)) {
            Files.delete(sources.resolve("io/namedlocks/probe/ReactiveProbe.java"));
        }
        if (!libraries.contains(JDBC)) {
            Files.delete(sources.resolve("io/namedlocks/probe/TransactionProbe.java"));
        }
    }
}
