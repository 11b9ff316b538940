package io.namedlocks.testservers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Databases refuse to run as root. Where the tests run as root, this runs them as the user nobody. */
final class Unprivileged {
    private static final int NOBODY = 65_534;
    private static final boolean ROOT =
            Programs.run(List.of("id", "-u")).strip().equals("0");

    private Unprivileged() {}

    /** Gives a file or directory to the user that {@link #command} runs as. */
    static void own(Path file) {
        if (ROOT) {
            Unchecked.run(() -> Files.setAttribute(file, "unix:uid", NOBODY));
        }
    }

    /** The program replaces setpriv, so signals reach it by the same process id. */
    static List<String> command(String program, List<String> arguments) {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            command.addAll(List.of(
                    Programs.find("setpriv").toString(), "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        command.add(Programs.find(program).toString());
        command.addAll(arguments);
        return command;
    }
}
