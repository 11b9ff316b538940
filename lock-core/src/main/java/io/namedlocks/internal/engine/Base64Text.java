package io.namedlocks.internal.engine;

import java.nio.charset.StandardCharsets;
import java.util.Base64;

/** Users' text in the alphabet of a payload, without its separator, the dot. */
public final class Base64Text {
    private Base64Text() {}

    public static String encode(String text) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }

    public static String decode(String encoded) {
        return new String(Base64.getUrlDecoder().decode(encoded), StandardCharsets.UTF_8);
    }
}
