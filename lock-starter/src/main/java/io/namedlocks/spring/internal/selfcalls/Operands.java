package io.namedlocks.spring.internal.selfcalls;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.asm.Label;
import org.springframework.asm.Opcodes;
import org.springframework.asm.Type;

/**
 * The operand stack during one pass over a method. It counts slots as the JVM does, so a long is there twice. One pass is
 * enough, because compilers leave nothing on the stack that a loop changes.
 */
final class Operands {
    /** How many slots the instructions from I2L to DCMPG take and leave. */
    private static final String CONVERSION_TAKES = "11122211122211142244";

    private static final String CONVERSION_LEAVES = "21211212212111111111";

    private final Map<Label, List<Term>> atLabel = new HashMap<>();
    private List<Term> slots = new ArrayList<>();
    private boolean reachable = true;

    void push(Term term, int size) {
        slots.addAll(Collections.nCopies(size, term));
    }

    /** Dead code may take what was never pushed. */
    Term pop(int size) {
        Term term = Term.UNKNOWN;
        for (int i = 0; i < size && !slots.isEmpty(); i++) {
            term = slots.remove(slots.size() - 1);
        }
        return term;
    }

    /** Takes the operands of a call, in their order. */
    List<Term> popOperands(String descriptor, boolean receiver) {
        List<Term> operands = new ArrayList<>();
        Type[] types = Type.getArgumentTypes(descriptor);
        for (int i = types.length - 1; i >= 0; i--) {
            operands.add(0, pop(types[i].getSize()));
        }
        if (receiver) {
            operands.add(0, pop(1));
        }
        return operands;
    }

    /** Takes slots, and leaves a result that is not followed. */
    void compute(int taken, int left) {
        pop(taken);
        push(Term.UNKNOWN, left);
    }

    /** Runs one of the instructions from POP to DCMPG, which only move operands or compute with them. */
    void run(int opcode) {
        int width = 1 + opcode % 2;
        if (opcode <= Opcodes.POP2) {
            pop(opcode - Opcodes.POP + 1);
        } else if (opcode <= Opcodes.DUP2_X2) {
            int copied = (opcode - Opcodes.DUP) / 3 + 1;
            int place = slots.size() - copied - (opcode - Opcodes.DUP) % 3;
            if (place >= 0) {
                slots.addAll(place, List.copyOf(slots.subList(slots.size() - copied, slots.size())));
            }
        } else if (opcode == Opcodes.SWAP) {
            slots.addAll(List.of(pop(1), pop(1)));
        } else if (opcode >= Opcodes.INEG && opcode <= Opcodes.DNEG) {
            compute(width, width);
        } else if (opcode >= Opcodes.ISHL && opcode <= Opcodes.LUSHR) {
            compute(width + 1, width);
        } else if (opcode <= Opcodes.LXOR) {
            compute(2 * width, width);
        } else if (opcode == Opcodes.I2L) {
            push(pop(1), 2);
        } else {
            int index = opcode - Opcodes.I2L;
            compute(CONVERSION_TAKES.charAt(index) - '0', CONVERSION_LEAVES.charAt(index) - '0');
        }
    }

    void jumpTo(Label label) {
        atLabel.merge(label, new ArrayList<>(slots), Operands::join);
    }

    void catchAt(Label handler) {
        atLabel.put(handler, List.of(Term.UNKNOWN));
    }

    /** Notes that the next instruction is reached by jumps only. */
    void leave() {
        reachable = false;
    }

    void arriveAt(Label label) {
        List<Term> jumped = atLabel.get(label);
        if (jumped != null) {
            slots = reachable ? join(slots, jumped) : new ArrayList<>(jumped);
        }
        reachable = true;
    }

    private static List<Term> join(List<Term> one, List<Term> other) {
        List<Term> joined = new ArrayList<>();
        for (int i = 0; i < Math.min(one.size(), other.size()); i++) {
            joined.add(one.get(i).equals(other.get(i)) ? one.get(i) : new Term.Either(one.get(i), other.get(i)));
        }
        return joined;
    }
}
