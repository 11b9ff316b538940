package io.namedlocks.spring.internal.selfcalls;

import static io.namedlocks.spring.internal.selfcalls.Value.Simple.SELF;
import static io.namedlocks.spring.internal.selfcalls.Value.Simple.UNKNOWN;

import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.GuardedMethod;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Follows {@code this} from each entry of a bean through its helpers, lambdas and inner classes, to the calls of its
 * guarded methods. A callback that is handed to unknown code, stored or returned is walked as one that runs later.
 */
final class CallWalk {
    /** Enough to see a recursion change its arguments. */
    private static final int MAX_RECURSION = 3;

    private record Visit(Body body, List<Value> arguments, Caller caller) {}

    /** A class whose methods are all being walked. One that makes more of its kind must not start that over. */
    private record Opened(String type, Caller caller) {}

    private final BeanCode code;
    private final Guards guards;
    private final Set<String> selfFields = new HashSet<>();
    private final Set<Visit> visited = new HashSet<>();
    private final Set<Opened> opened = new HashSet<>();
    private final Deque<Body> path = new ArrayDeque<>();
    private final SortedSet<String> findings = new TreeSet<>();

    CallWalk(BeanCode code, Guards guards) {
        this.code = code;
        this.guards = guards;
    }

    /** A sentence for each call that may run without its lock. */
    SortedSet<String> run() {
        code.bodies().stream()
                .filter(Body::isEntry)
                .sorted(Comparator.comparing(body -> !body.isConstructor()))
                .forEach(this::enter);
        return findings;
    }

    private void enter(Body entry) {
        Type[] types = Type.getArgumentTypes(entry.method().desc);
        List<Value> arguments = IntStream.range(0, types.length)
                .<Value>mapToObj(index -> Value.Path.of("#p" + index, types[index].getDescriptor()))
                .toList();
        walk(entry, concat(List.of(SELF), arguments), Caller.of(entry, guards.heldBy(entry), arguments));
    }

    private void walk(Body body, List<Value> arguments, Caller caller) {
        if (body.isExempt()
                || Collections.frequency(path, body) >= MAX_RECURSION
                || !visited.add(new Visit(body, arguments, caller))) {
            return;
        }
        path.push(body);
        Run run = new Run(code, body, arguments, selfFields);
        run.execute((site, operands) -> call(site, operands, caller.returning(site.isReturned())));
        run.escaped.forEach(value -> callBack(value, List.of(), caller.later()));
        path.pop();
    }

    private void call(Site site, List<Value> operands, Caller caller) {
        if (operands.stream().noneMatch(Value::reachesBean) || KnownCalls.returnsItsOperand(site)) {
            return;
        }
        Value receiver = site.hasReceiver() ? operands.get(0) : UNKNOWN;
        List<Value> arguments = operands.subList(site.hasReceiver() ? 1 : 0, operands.size());
        if ((receiver instanceof Value.Closure closure && closure.implemented().equals(site.name()))
                || (receiver instanceof Value.Instance lambda
                        && site.name().equals("invoke")
                        && code.suspendBodyOf(lambda.type) != null)) {
            callBack(receiver, arguments, caller);
            return;
        }
        Body target = resolve(site, operands.get(0));
        if (target == null) {
            handOver(site, operands, caller);
        } else if (!receiver.equals(SELF) || !isGuarded(site, target, arguments, caller)) {
            if (!receiver.equals(SELF) || needsItsCaller(site, target, arguments)) {
                walk(target, operands, caller);
            }
        } else {
            arguments.forEach(argument -> callBack(argument, List.of(), caller.later()));
        }
    }

    /** An entry is walked anyway, as a call from outside that holds nothing. */
    private static boolean needsItsCaller(Site site, Body target, List<Value> arguments) {
        return !target.isEntry()
                || site.opcode() == Opcodes.INVOKESPECIAL
                || arguments.stream().anyMatch(Value::reachesBean);
    }

    /** The code that a call runs, if it is the bean's, or a neighbour's in the same package. */
    private @Nullable Body resolve(Site site, Value first) {
        Body target = null;
        if (site.hasReceiver() && first.equals(SELF)) {
            target = code.resolveOnBean(site);
        } else if (site.hasReceiver() && first instanceof Value.Instance instance) {
            target = code.resolve(site, instance.type);
        } else if (!site.hasReceiver()
                && (site.author().sharesPackageWith(site.owner())
                        || (first.equals(SELF) && KotlinForms.isPartOfMember(site)))) {
            target = code.resolve(site, site.owner());
        }
        return target == null || target.isAny(Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE) ? null : target;
    }

    /** Returns whether the target declares a guard, and notes the call if that might be missed. */
    private boolean isGuarded(Site site, Body target, List<Value> arguments, Caller caller) {
        boolean inherited = site.opcode() == Opcodes.INVOKESPECIAL && !site.isConstructor();
        List<GuardedMethod> wanted = inherited ? guards.wantedByInherited(target) : guards.wantedBy(target);
        boolean overridden = !wanted.isEmpty() && guards.wantedBy(target).isEmpty();
        String call =
                caller.entry() + " calls " + target + " at " + site.author().placeOf(site.instruction());
        for (GuardedMethod guard : wanted) {
            if (guard instanceof DeclaredLock lock) {
                String doubt = caller.doubtAbout(lock, arguments);
                if (doubt != null) {
                    findings.add(call + " without its lock \"" + lock.label() + "\": " + doubt + ".");
                }
            } else if (!overridden
                    || caller.outlived()
                    || !caller.entry().name().equals(target.name())) {
                findings.add(
                        call + " without its lock as a @LeaderRound: it would run on every node that makes the call.");
            }
        }
        if (overridden) {
            walk(target, concat(List.of(SELF), arguments), caller);
        }
        return !wanted.isEmpty();
    }

    private void handOver(Site site, List<Value> operands, Caller caller) {
        Caller context = KnownCalls.runsCallbacksInTime(site, caller) ? caller.returning(false) : caller.later();
        List<Value> given = KnownCalls.callbackArguments(site, operands);
        // An object's own constructor calls its superclass's, which does not hand it to anybody.
        operands.stream().skip(site.isConstructor() ? 1 : 0).forEach(operand -> callBack(operand, given, context));
    }

    /** Runs a lambda, or every method of an object, that leads to the bean. */
    private void callBack(Value callback, List<Value> arguments, Caller caller) {
        if (callback instanceof Value.Closure closure) {
            call(closure.body(), concat(closure.captured(), arguments), caller);
        } else if (callback instanceof Value.Instance instance
                && instance.reachesBean()
                && opened.add(new Opened(instance.type, caller))) {
            Body suspending = code.suspendBodyOf(instance.type);
            for (Body body : suspending != null ? List.of(suspending) : code.bodiesOf(instance.type)) {
                if (!body.isAny(Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC)
                        && !body.isConstructor()
                        && !body.owner().name.startsWith("kotlin/jvm/")) {
                    walk(body, concat(List.of(instance), body.name().equals("invoke") ? arguments : List.of()), caller);
                }
            }
            opened.remove(new Opened(instance.type, caller));
        }
    }

    private static List<Value> concat(List<Value> first, List<Value> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
