package io.namedlocks.spring.internal.selfcalls;

import java.util.List;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/**
 * Which instructions may have made each operand in a method, as ASM's analyzer finds them. It looks through variables, so a
 * {@link VarInsnNode} among the sources is a parameter, and has that parameter's index. The receiver comes first.
 */
final class DataFlow extends SourceInterpreter {
    private final InsnList instructions;
    private final Frame<SourceValue>[] frames;
    private int parameters;

    DataFlow(Body body) {
        super(Opcodes.ASM9);
        instructions = body.method().instructions;
        try {
            frames = new Analyzer<>(this).analyze(body.owner().name, body.method());
        } catch (AnalyzerException e) {
            throw new IllegalStateException("Could not follow the bytecode of " + body, e);
        }
    }

    boolean isReachable(AbstractInsnNode instruction) {
        return frames[instructions.indexOf(instruction)] != null;
    }

    /** The values that an instruction takes from the stack, in their order. */
    List<SourceValue> operandsOf(AbstractInsnNode instruction, int count) {
        Frame<SourceValue> frame = frames[instructions.indexOf(instruction)];
        return IntStream.range(frame.getStackSize() - count, frame.getStackSize())
                .mapToObj(frame::getStack)
                .toList();
    }

    @Override
    public SourceValue newParameterValue(boolean isInstanceMethod, int slot, Type type) {
        return new SourceValue(type.getSize(), new VarInsnNode(Opcodes.ALOAD, parameters++));
    }

    @Override
    public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
        return value;
    }
}
