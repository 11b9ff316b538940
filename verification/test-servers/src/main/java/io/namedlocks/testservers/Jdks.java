package io.namedlocks.testservers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds {@code java} commands. */
public final class Jdks {
    private static final Pattern VERSION = Pattern.compile("version \"(\\d+)");

    private Jdks() {}

    /** The command that runs this JVM. */
    public static Path current() {
        return Path.of(System.getProperty("java.home"), "bin", "java");
    }

    /**
     * The command of a JDK 21 or newer, which has virtual threads: this one, or the one in {@code JAVA_NEWER_HOME}, under
     * {@code /usr/lib/jvm}, or where scripts/install-test-tools puts it.
     */
    public static Path newer() {
        if (Runtime.version().feature() >= 21) {
            return current();
        }
        List<Path> homes = new ArrayList<>();
        String chosen = System.getenv("JAVA_NEWER_HOME");
        if (chosen != null) {
            homes.add(Path.of(chosen));
        }
        homes.addAll(Programs.children(Path.of("/usr/lib/jvm")));
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        homes.add(Path.of(home, ".cache/named-locks/jdk/lib/jvm"));
        return homes.stream()
                .map(each -> each.resolve("bin/java"))
                .filter(java -> Files.isExecutable(java) && feature(java) >= 21)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("The tests need a JDK 21 or newer beside this one. "
                        + "Set JAVA_NEWER_HOME to one, or run scripts/install-test-tools."));
    }

    private static int feature(Path java) {
        try {
            Matcher version = VERSION.matcher(Programs.run(List.of(java.toString(), "-version")));
            return version.find() ? Integer.parseInt(version.group(1)) : 0;
        } catch (IllegalStateException builtForAnotherProcessor) {
            return 0;
        }
    }
}
