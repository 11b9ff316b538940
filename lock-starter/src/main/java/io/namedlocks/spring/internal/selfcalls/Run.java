package io.namedlocks.spring.internal.selfcalls;

import static io.namedlocks.spring.internal.selfcalls.Value.Simple.SELF;
import static io.namedlocks.spring.internal.selfcalls.Value.Simple.UNKNOWN;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.SourceValue;

/** One run of a method on known arguments, which gives the {@link Value}s of its instructions' operands. */
final class Run {
    /** What the method stores, returns or mixes up with other values, so that it can't be followed further. */
    final List<Value> escaped = new ArrayList<>();

    private final BeanCode code;
    private final Body body;
    private final DataFlow flow;
    private final List<Value> arguments;
    private final Set<String> selfFields;
    private final Set<AbstractInsnNode> skipped = new HashSet<>();
    private final Map<AbstractInsnNode, Value> known = new HashMap<>();

    /** {@code selfFields} are the bean's fields that hold the bean itself. */
    Run(BeanCode code, Body body, List<Value> arguments, Set<String> selfFields) {
        this.body = body;
        this.code = code;
        this.flow = code.flowOf(body);
        this.arguments = arguments;
        this.selfFields = selfFields;
    }

    /** Passes each call to {@code calls}, with its receiver and arguments, and notes where values are stored. */
    void execute(BiConsumer<Site, List<Value>> calls) {
        LabelNode skipTo = null;
        for (AbstractInsnNode instruction : body.method().instructions) {
            int opcode = instruction.getOpcode();
            skipTo = instruction.equals(skipTo) ? null : skipTo;
            if (skipTo != null || !flow.isReachable(instruction)) {
                skipped.add(instruction);
            } else if (instruction instanceof MethodInsnNode call) {
                Site site = Site.of(body, call);
                calls.accept(site, operandsOf(site));
            } else if (opcode == Opcodes.PUTFIELD && !KotlinForms.isSavedVariable((FieldInsnNode) instruction)) {
                store(((FieldInsnNode) instruction).name, operandsOf(instruction, 2));
            } else if (opcode == Opcodes.PUTSTATIC || opcode == Opcodes.AASTORE || opcode == Opcodes.ARETURN) {
                escaped.addAll(operandsOf(instruction, 1));
            } else if (opcode == Opcodes.IAND && isGivenArgument(instruction)) {
                skipTo = ((JumpInsnNode) instruction.getNext()).label;
            }
        }
    }

    /** Kotlin's {@code $default} methods compute the default of each argument whose bit is set in a mask. */
    private boolean isGivenArgument(AbstractInsnNode test) {
        List<Value> operands = operandsOf(test, 2);
        return body.name().endsWith("$default")
                && test.getNext().getOpcode() == Opcodes.IFEQ
                && operands.get(0).equals(arguments.get(arguments.size() - 2))
                && operands.get(0) instanceof Value.Text mask
                && operands.get(1) instanceof Value.Text bit
                && (Integer.parseInt(mask.text()) & Integer.parseInt(bit.text())) == 0;
    }

    private void store(String field, List<Value> operands) {
        if (operands.get(0) instanceof Value.Instance instance) {
            instance.store(field, operands.get(1));
        } else if (operands.equals(List.of(SELF, SELF))) {
            selfFields.add(field);
        } else {
            escaped.add(operands.get(1));
        }
    }

    private List<Value> operandsOf(Site call) {
        List<Value> operands =
                operandsOf(call.instruction(), Type.getArgumentCount(call.descriptor()) + (call.hasReceiver() ? 1 : 0));
        // A suspend lambda passes itself to what it calls, only to be resumed.
        return body.signature().equals(KotlinForms.SUSPEND_BODY)
                ? operands.stream()
                        .map(each -> each.equals(arguments.get(0)) ? UNKNOWN : each)
                        .toList()
                : operands;
    }

    private List<Value> operandsOf(AbstractInsnNode instruction, int count) {
        return flow.operandsOf(instruction, count).stream().map(this::valueOf).toList();
    }

    /** What may be the bean counts as the bean, and what may be something else is no sure part of a name. */
    private Value valueOf(SourceValue operand) {
        List<Value> values = operand.insns.stream()
                .filter(source -> !skipped.contains(source))
                .map(this::resultOf)
                .distinct()
                .toList();
        if (values.size() == 1) {
            return values.get(0);
        }
        escaped.addAll(values);
        return values.contains(SELF) ? SELF : UNKNOWN;
    }

    private Value resultOf(AbstractInsnNode instruction) {
        Value value = known.putIfAbsent(instruction, UNKNOWN); // A variable may be defined by itself, in a loop.
        if (value == null) {
            value = evaluate(instruction);
            known.put(instruction, value);
        }
        return value;
    }

    private Value evaluate(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (instruction instanceof VarInsnNode parameter) {
            return parameter.var < arguments.size() ? arguments.get(parameter.var) : UNKNOWN;
        } else if (opcode == Opcodes.CHECKCAST || opcode == Opcodes.I2L) {
            return operandsOf(instruction, 1).get(0);
        } else if (opcode == Opcodes.AALOAD) {
            return operandsOf(instruction, 2).get(0).elements(false);
        } else if (instruction instanceof MethodInsnNode call) {
            Site site = Site.of(body, call);
            return KnownCalls.resultOf(site, operandsOf(site));
        } else if (instruction instanceof FieldInsnNode field && opcode == Opcodes.GETFIELD) {
            return fieldOf(operandsOf(field, 1).get(0), field);
        } else if (instruction instanceof TypeInsnNode created && opcode == Opcodes.NEW) {
            return instanceOf(created.desc);
        } else if (instruction instanceof FieldInsnNode field && KotlinForms.isSingleton(field)) {
            return instanceOf(Type.getType(field.desc).getInternalName());
        } else if (instruction instanceof InvokeDynamicInsnNode lambda
                && lambda.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
                && lambda.bsmArgs[1] instanceof Handle target
                && target.getTag() != Opcodes.H_NEWINVOKESPECIAL) {
            List<Value> captured = operandsOf(lambda, Type.getArgumentCount(lambda.desc));
            return new Value.Closure(Site.of(body, lambda, target), lambda.name, captured);
        }
        return constantOf(instruction);
    }

    private Value instanceOf(String type) {
        return code.isFollowed(type, body) ? new Value.Instance(type) : UNKNOWN;
    }

    private Value fieldOf(Value object, FieldInsnNode field) {
        if (object instanceof Value.Instance instance) {
            return instance.fields.getOrDefault(field.name, UNKNOWN);
        }
        return object.equals(SELF) && selfFields.contains(field.name) ? SELF : object.property(field.name, field.desc);
    }

    private static Value constantOf(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (opcode >= Opcodes.ICONST_M1 && opcode <= Opcodes.LCONST_1) {
            return Value.Text.of(opcode - (opcode < Opcodes.LCONST_0 ? Opcodes.ICONST_0 : Opcodes.LCONST_0));
        } else if (instruction instanceof IntInsnNode number && opcode != Opcodes.NEWARRAY) {
            return Value.Text.of(number.operand);
        }
        return instruction instanceof LdcInsnNode load && (load.cst instanceof String || load.cst instanceof Number)
                ? Value.Text.of(load.cst)
                : UNKNOWN;
    }
}
