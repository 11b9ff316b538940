package io.namedlocks.spring.internal.selfcalls;

import java.util.List;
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

    /** What a call gives. Of unknown code, only a getter's result is known. */
    static Value resultOf(Site site, List<Value> operands) {
        if (returnsItsOperand(site)) {
            return operands.get(0);
        } else if (!site.hasReceiver() || operands.size() > 1) {
            return Value.Simple.UNKNOWN;
        } else if (operands.get(0) instanceof Value.Path collection && isOnCollection(site, "iterator")) {
            return new Value.Elements(collection);
        } else if (operands.get(0) instanceof Value.Elements elements
                && site.name().equals("next")) {
            return new Value.Element(elements.of());
        }
        return operands.get(0).property(site.name());
    }

    /** Whether the result is the first operand, or has the same text in a name. */
    static boolean returnsItsOperand(Site site) {
        return IDENTITIES.contains(site.owner() + "." + site.signature());
    }

    /** Whether the method is done with the functions that it is given by the time its caller returns. */
    static boolean runsCallbacksInline(Site site) {
        return INLINE.matcher(site.owner() + "." + site.name()).matches();
    }

    static boolean isOnCollection(Site site, String method) {
        return site.name().equals(method) && COLLECTION.matcher(site.owner()).matches();
    }
}
