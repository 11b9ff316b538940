package io.namedlocks.applications;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** A page of the manual whose code the tests build. */
record Page(String path) {
    static final Page README = new Page("README.md");
    static final Page GUIDE = new Page("docs/guide.md");

    String firstBlock(String language) throws IOException {
        return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../..", path)))
                .results()
                .findFirst()
                .orElseThrow(() -> new AssertionError(path + " has no " + language + " block"))
                .group(1);
    }
}
