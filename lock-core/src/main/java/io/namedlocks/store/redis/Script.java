package io.namedlocks.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.codec.Base16;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** A Lua script, joined from resource files. Each takes the namespace's four keys and answers with a list of strings. */
final class Script {
    static final Script CONNECT = new Script("common", "epoch", "connect");
    static final Script LEASE = new Script("common", "epoch", "replicas", "lease");
    static final Script LEAVE = new Script("common", "leave");
    static final Script WRITE = new Script("common", "write", "records", "edit");
    static final Script SWEEP = new Script("common", "sweep-start", "records", "sweep");
    static final Script READ = new Script("common", "read");
    static final Script SCAN = new Script("common", "scan");

    final byte[] source;
    final byte[] digest;

    private Script(String... parts) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (String part : parts) {
            try (InputStream in = Script.class.getResourceAsStream(part + ".lua")) {
                Objects.requireNonNull(in, part).transferTo(joined);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        source = joined.toByteArray();
        digest = Base16.digest(source).getBytes(UTF_8);
    }
}
