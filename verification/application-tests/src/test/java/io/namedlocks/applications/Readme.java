package io.namedlocks.applications;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The README's code. */
final class Readme {
    private Readme() {}

    static String firstBlock(String language) throws IOException {
        return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../../README.md")))
                .results()
                .findFirst()
                .orElseThrow(() -> new AssertionError("README.md has no " + language + " block"))
                .group(1);
    }
}
