package io.namedlocks.testservers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Signals a process that a test started, and its descendants, by their ids. */
final class ProcessTree {
    private ProcessTree() {}

    /** The parent stops first, so that it starts no child unseen. */
    static void freeze(Process process) {
        signal("STOP", List.of(process.toHandle()));
        signal("STOP", process.descendants().toList());
    }

    static void thaw(Process process) {
        signal("CONT", process.descendants().toList());
        signal("CONT", List.of(process.toHandle()));
    }

    /** Sends SIGKILL and waits for the end. */
    static void kill(Process process) {
        if (process.descendants().findAny().isPresent()) {
            signal("STOP", List.of(process.toHandle()));
        }
        List<ProcessHandle> descendants = process.descendants().toList();
        descendants.forEach(ProcessHandle::destroyForcibly);
        process.toHandle().destroyForcibly();
        Unchecked.run(() -> {
            process.waitFor();
            while (descendants.stream().anyMatch(ProcessTree::runs)) {
                Thread.sleep(5);
            }
        });
    }

    /** A process that has ended meanwhile is passed over. */
    static void signal(String signal, List<ProcessHandle> processes) {
        List<String> command = new ArrayList<>(List.of("sh", "-c", "kill -s " + signal + " \"$@\"", "sh"));
        processes.stream().filter(ProcessHandle::isAlive).forEach(each -> command.add(Long.toString(each.pid())));
        Unchecked.run(() -> new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor());
    }

    /** In a container nobody may reap an orphan, and Java takes a zombie to be alive. */
    private static boolean runs(ProcessHandle process) {
        try {
            return process.isAlive()
                    && !Files.readString(Path.of("/proc/" + process.pid() + "/stat"))
                            .contains(") Z ");
        } catch (IOException gone) {
            return false;
        }
    }
}
