package io.namedlocks.sample;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** 64 clients that append 2,000 different lines to one draft. */
final class Appends {
    static final List<String> LINES =
            IntStream.range(0, 2_000).mapToObj(i -> "line " + i).toList();

    private Appends() {}

    /** Spreads the lines over the servers, each of which must accept its own. */
    static void send(long draft, Http... servers) throws Exception {
        ExecutorService clients = Executors.newFixedThreadPool(64);
        try {
            List<Callable<String>> requests = IntStream.range(0, LINES.size())
                    .<Callable<String>>mapToObj(i ->
                            () -> servers[i % servers.length].ok("POST", "/drafts/" + draft + "/lines", LINES.get(i)))
                    .toList();
            for (Future<String> response : clients.invokeAll(requests)) {
                response.get();
            }
        } finally {
            clients.shutdownNow();
        }
    }

    static List<String> linesOf(long draft, Http server) {
        return server.get("/drafts/" + draft)
                .get("lines")
                .valueStream()
                .map(JsonNode::asString)
                .toList();
    }
}
