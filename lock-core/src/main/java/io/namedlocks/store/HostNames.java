package io.namedlocks.store;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gets past the JVM's cache of addresses, which for 30 seconds leads new connections to a primary that has been replaced.
 * That cache tells upper from lower case, and DNS and TLS do not. So another spelling of a name is looked up afresh.
 */
public final class HostNames {
    /** The JVM's default, and a second to spare. */
    private static final long CACHED = TimeUnit.SECONDS.toNanos(31);

    private static final long FRESH = TimeUnit.SECONDS.toNanos(1);

    /** Bounds the spellings, which a cache that is set to last for ever would collect. */
    private static final int MOST_LETTERS = 12;

    private static final Pattern AUTHORITY = Pattern.compile("(?<=^[\\w:-]{1,80}//)[^/?;]+");
    private static final Pattern HOST = Pattern.compile("(?<=^|[,@]|host=)[\\w.-]+(?=(:\\d+)?($|[,)]))");

    private HostNames() {}

    /**
     * The name as it is, unless DNS has none of the addresses any more that the JVM has cached for it. Then it is a spelling
     * that leads to the present ones. This blocks for a look-up, about once a second.
     */
    public static String current(String host) {
        if (host.contains(":") || host.equals("localhost")) {
            return host;
        }
        String fresh = spelling(host, System.nanoTime());
        try {
            return Collections.disjoint(addresses(host), addresses(fresh)) ? fresh : host;
        } catch (UnknownHostException noNews) {
            return host;
        }
    }

    /** A URL with each of its hosts as {@link #current} spells it. A data source calls this for each new connection. */
    public static String inUrl(String url) {
        Matcher authority = AUTHORITY.matcher(url);
        if (!authority.find()) {
            return url;
        }
        return url.substring(0, authority.start())
                + HOST.matcher(authority.group()).replaceAll(host -> current(host.group()))
                + url.substring(authority.end());
    }

    /** The spellings take turns, so that the cache has forgotten each before its next. With few letters a turn is longer. */
    static String spelling(String host, long now) {
        char[] name = host.toLowerCase(Locale.ROOT).toCharArray();
        long letters = host.chars().filter(Character::isLetter).count();
        int spellings = Math.max(1, (1 << Math.min(letters, MOST_LETTERS)) - 1);
        long turn = Math.max(FRESH, CACHED / Math.max(1, spellings - 1));
        int capitals = 1 + Math.floorMod(Math.floorDiv(now, turn), spellings);
        for (int i = 0; i < name.length; i++) {
            if (Character.isLetter(name[i])) {
                name[i] = capitals % 2 == 1 ? Character.toUpperCase(name[i]) : name[i];
                capitals /= 2;
            }
        }
        return new String(name);
    }

    private static List<InetAddress> addresses(String host) throws UnknownHostException {
        return List.of(InetAddress.getAllByName(host));
    }
}
