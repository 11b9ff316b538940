package io.namedlocks.spring.internal.selfcalls;

import java.util.Set;
import java.util.regex.Pattern;

/** What the check takes for granted about other libraries' methods, whose code it does not read. */
final class KnownCalls {
    private static final Set<String> IDENTITIES = Set.of(
            "java/lang/Long.valueOf(J)Ljava/lang/Long;",
            "java/lang/Long.longValue()J",
            "java/lang/Integer.valueOf(I)Ljava/lang/Integer;",
            "java/lang/Integer.intValue()I",
            "java/util/Objects.requireNonNull(Ljava/lang/Object;)Ljava/lang/Object;",
            "java/util/Objects.requireNonNull(Ljava/lang/Object;Ljava/lang/String;)Ljava/lang/Object;");

    private static final Pattern INLINE = Pattern.compile(String.join(
            "|",
            "java/(lang/Iterable|util/(concurrent/)?\\w*(Collection|List|Set|Queue|Deque|Map|Iterator))"
                    + "\\.(forEach\\w*|removeIf|replaceAll|sort|compute\\w*|merge)",
            "java/util/Optional\\w*\\.(ifPresent\\w*|map|flatMap|filter|or|orElseGet|orElseThrow)",
            "java/util/stream/\\w*Stream\\.(?!onClose|of|generate|iterate)\\w+",
            "org/springframework/transaction/support/Transaction(Template|Operations)\\.execute\\w*",
            "org/springframework/jdbc/core/Jdbc(Template|Operations)\\.(execute|query|queryForObject|update|batchUpdate)",
            "org/springframework/core/retry/Retry(Template|Operations)\\.(execute|invoke)",
            "io/namedlocks/LockRequest\\.(call|run)(IfAvailable)?",
            "io/namedlocks/documents/DocumentLocks\\.write"));

    private static final Pattern COLLECTION = Pattern.compile("java/util/\\w*(Collection|List|Set)");

    private KnownCalls() {}

    /** Whether the result is the first operand, or has the same text in a name. */
    static boolean returnsItsOperand(Site site) {
        return site.owner().startsWith("java/") && IDENTITIES.contains(site.owner() + "." + site.signature());
    }

    /** Whether the method is done with the functions that it is given by the time its caller returns. */
    static boolean runsCallbacksInline(Site site) {
        return INLINE.matcher(site.owner() + "." + site.name()).matches();
    }

    static boolean isOnCollection(Site site, String method) {
        return site.name().equals(method) && COLLECTION.matcher(site.owner()).matches();
    }
}
