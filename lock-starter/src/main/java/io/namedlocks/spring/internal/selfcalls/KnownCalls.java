package io.namedlocks.spring.internal.selfcalls;

import java.util.List;
import java.util.regex.Pattern;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.TypeInsnNode;

/** What the check takes for granted about other libraries' methods, whose code it does not read. */
final class KnownCalls {
    /** Boxing, null checks, and Kotlin's value classes. */
    private static final Pattern SAME = anyOf(
            "java/lang/Long.(valueOf\\(J|longValue).*",
            "java/lang/Integer.(valueOf\\(I|intValue).*",
            "java/util/Objects.requireNonNull\\(.*",
            "kotlin/jvm/internal/(Intrinsics.check|TypeIntrinsics.(as|beforeCheck)).*",
            "kotlin/coroutines/jvm/internal/(Boxing.box(Long|Int)|SpillingKt).*",
            ".*\\.((un)?box-impl.*|constructor-impl\\((?<type>[^)]+)\\)\\k<type>)");

    private static final String COLLECTIONS =
            "(java/(lang/Iterable|util/.*)|kotlin/(collections/(Collections|Arrays)|sequences/Sequences)Kt)";
    private static final Pattern ONE_ELEMENT = anyOf(COLLECTIONS + "\\.(next|get|first|last|single)");
    private static final Pattern SOME_ELEMENTS = anyOf(COLLECTIONS
            + "\\.(iterator|stream|asSequence|filter|distinct|sorted\\w*|reversed|limit|skip|take|drop|to(List|Set))");
    private static final Pattern FOR_EACH_ELEMENT = anyOf(
            COLLECTIONS + "\\.(forEach(Ordered)?|onEach|peek|(flatM|m)ap(To\\w+|NotNull)?|filter|removeIf|\\w+Match)");

    private static final Pattern INLINE = anyOf(
            "java/(lang/Iterable|util/(concurrent/)?\\w*(Collection|List|Set|Queue|Deque|Map|Iterator))"
                    + "\\.(forEach\\w*|removeIf|replaceAll|sort|compute\\w*|merge)",
            "java/util/Optional\\w*\\.(ifPresent\\w*|map|flatMap|filter|or|orElseGet|orElseThrow)",
            "java/util/stream/\\w*Stream\\.(?!onClose|of|generate|iterate)\\w+",
            "kotlin/sequences/SequencesKt\\.(map|flatMap|filter|onEach)\\w*",
            "kotlin/collections/CollectionsKt\\.(sortedWith|joinTo\\w*)(\\$default)?",
            "kotlinx/coroutines/\\w+Kt\\.(withContext|runBlocking|(coroutine|supervisor)Scope|withTimeout).*",
            "kotlinx/coroutines/flow/Flow(Kt)?\\.collect",
            "io/namedlocks/spring/coroutines/LocksKt\\.withLock.*",
            "org/springframework/transaction/reactive/\\w+Kt\\.executeAndAwait",
            "org/springframework/transaction/support/Transaction(Template|Operations)\\.execute\\w*",
            "org/springframework/jdbc/core/Jdbc(Template|Operations)\\.(execute|query|queryForObject|update|batchUpdate)",
            "org/springframework/core/retry/Retry(Template|Operations)\\.(execute|invoke)",
            "io/namedlocks/LockRequest\\.(call|run)(IfAvailable)?",
            "io/namedlocks/documents/DocumentLocks\\.write");

    private static final Pattern FLOW_BUILDER = anyOf("kotlinx/coroutines/flow/FlowKt\\.(flow|channelFlow)");

    private KnownCalls() {}

    private static Pattern anyOf(String... methods) {
        return Pattern.compile(String.join("|", methods));
    }

    /** What a call gives. Of unknown code, only a getter's result is known. */
    static Value resultOf(Site site, List<Value> operands) {
        Value first = operands.isEmpty() ? Value.Simple.UNKNOWN : operands.get(0);
        if (returnsItsOperand(site)) {
            return first;
        } else if (isIn(ONE_ELEMENT, site) || isIn(SOME_ELEMENTS, site)) {
            Value elements = first.elements(isIn(SOME_ELEMENTS, site));
            if (elements instanceof Value.Elements) {
                return elements;
            }
        }
        return site.hasReceiver() && operands.size() == 1
                ? first.property(
                        site.name(), Type.getReturnType(site.descriptor()).getDescriptor())
                : Value.Simple.UNKNOWN;
    }

    /** Whether the method does nothing with its first operand but return it, or what has the same text in a name. */
    static boolean returnsItsOperand(Site site) {
        // Kotlin unboxes a generic Long or Int by way of a cast to Number.
        return site.owner().equals("java/lang/Number")
                ? site.name().matches("(long|int)Value") && site.instruction().getPrevious() instanceof TypeInsnNode
                : SAME.matcher(site.owner() + "." + site.signature()).matches();
    }

    /** Whether the method is done with the functions that it is given by the time the caller's lock is released. */
    static boolean runsCallbacksInTime(Site site, Caller caller) {
        return isIn(INLINE, site) || (caller.awaited() && isIn(FLOW_BUILDER, site));
    }

    /** What the method passes to the function that it is given. */
    static List<Value> callbackArguments(Site site, List<Value> operands) {
        return isIn(FOR_EACH_ELEMENT, site) ? List.of(operands.get(0).elements(false)) : List.of();
    }

    private static boolean isIn(Pattern methods, Site site) {
        return methods.matcher(site.owner() + "." + site.name()).matches();
    }
}
