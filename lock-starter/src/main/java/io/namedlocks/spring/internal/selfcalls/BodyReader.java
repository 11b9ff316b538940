package io.namedlocks.spring.internal.selfcalls;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.AnnotationVisitor;
import org.springframework.asm.ConstantDynamic;
import org.springframework.asm.Handle;
import org.springframework.asm.Label;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;

/** Runs a method's instructions on {@link Term}s, and notes its calls and stores in its {@link Body}. */
final class BodyReader extends MethodVisitor {
    private final Body body;
    private final Operands stack = new Operands();
    private int line;
    private int created;

    BodyReader(Body body) {
        super(SpringAsmInfo.ASM_VERSION);
        this.body = body;
        int index = 0;
        int slot = 0;
        if (!body.isAny(Opcodes.ACC_STATIC)) {
            assign(slot++, new Term.Parameter(index++));
        }
        for (Type type : Type.getArgumentTypes(body.descriptor)) {
            assign(slot, new Term.Parameter(index++));
            slot += type.getSize();
        }
    }

    private void assign(int slot, Term term) {
        body.locals.computeIfAbsent(slot, unused -> new ArrayList<>()).add(term);
    }

    /** The slots of the operand of a typed instruction. Each family goes int, long, float, double, and then narrow ones. */
    private static int width(int opcode, int forInt) {
        return opcode - forInt == 1 || opcode - forInt == 3 ? 2 : 1;
    }

    @Override
    public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
        body.annotations.add(descriptor);
        return null;
    }

    @Override
    public void visitLineNumber(int number, Label start) {
        line = number;
    }

    @Override
    public void visitInsn(int opcode) {
        if (opcode >= Opcodes.ICONST_M1 && opcode <= Opcodes.ICONST_5) {
            visitLdcInsn(opcode - Opcodes.ICONST_0);
        } else if (opcode == Opcodes.LCONST_0 || opcode == Opcodes.LCONST_1) {
            visitLdcInsn((long) opcode - Opcodes.LCONST_0);
        } else if (opcode <= Opcodes.DCONST_1) {
            stack.compute(0, opcode == Opcodes.NOP ? 0 : opcode >= Opcodes.DCONST_0 ? 2 : 1);
        } else if (opcode <= Opcodes.SALOAD) {
            stack.compute(2, width(opcode, Opcodes.IALOAD));
        } else if (opcode <= Opcodes.SASTORE) {
            body.stores.add(new Body.Store(Term.UNKNOWN, "", stack.pop(width(opcode, Opcodes.IASTORE))));
            stack.pop(2);
        } else if (opcode <= Opcodes.DCMPG) {
            stack.run(opcode);
        } else if (opcode <= Opcodes.RETURN || opcode == Opcodes.ATHROW) {
            if (opcode == Opcodes.ARETURN) {
                body.returned.add(stack.pop(1));
            }
            stack.leave();
        } else {
            stack.compute(1, opcode == Opcodes.ARRAYLENGTH ? 1 : 0);
        }
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
        if (opcode == Opcodes.NEWARRAY) {
            stack.compute(1, 1);
        } else {
            visitLdcInsn(operand);
        }
    }

    @Override
    public void visitLdcInsn(Object value) {
        int size = value instanceof ConstantDynamic dynamic
                ? dynamic.getSize()
                : value instanceof Long || value instanceof Double ? 2 : 1;
        stack.push(
                value instanceof String || value instanceof Number ? new Term.Constant(value.toString()) : Term.UNKNOWN,
                size);
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
        if (opcode <= Opcodes.ALOAD) {
            stack.push(new Term.Local(slot), width(opcode, Opcodes.ILOAD));
        } else {
            assign(slot, stack.pop(width(opcode, Opcodes.ISTORE)));
        }
    }

    @Override
    public void visitIincInsn(int slot, int increment) {
        assign(slot, Term.UNKNOWN);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        if (opcode == Opcodes.NEW) {
            stack.push(new Term.Created(type, created++), 1);
        } else if (opcode != Opcodes.CHECKCAST) {
            stack.compute(1, 1);
        }
    }

    @Override
    public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
        stack.compute(dimensions, 1);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        int size = Type.getType(descriptor).getSize();
        if (opcode == Opcodes.GETSTATIC) {
            stack.compute(0, size);
        } else if (opcode == Opcodes.GETFIELD) {
            stack.push(new Term.Field(stack.pop(1), name), size);
        } else {
            Term value = stack.pop(size);
            body.stores.add(new Body.Store(opcode == Opcodes.PUTFIELD ? stack.pop(1) : Term.UNKNOWN, name, value));
        }
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        Site site = new Site(opcode, owner, name, descriptor, line);
        List<Term> operands = stack.popOperands(descriptor, site.hasReceiver());
        int size = Type.getReturnType(descriptor).getSize();
        if (KnownCalls.returnsItsOperand(site)) {
            stack.push(operands.get(0), size);
        } else {
            stack.push(new Term.Result(body.calls.size()), size);
            body.calls.add(new Body.Call(site, operands));
        }
    }

    @Override
    public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
        List<Term> captured = stack.popOperands(descriptor, false);
        if (bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory")
                && arguments[1] instanceof Handle target
                && target.getTag() != Opcodes.H_NEWINVOKESPECIAL) {
            int opcode = switch (target.getTag()) {
                case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
                case Opcodes.H_INVOKESPECIAL -> Opcodes.INVOKESPECIAL;
                default -> Opcodes.INVOKEVIRTUAL;
            };
            Site site = new Site(opcode, target.getOwner(), target.getName(), target.getDesc(), line);
            stack.push(new Term.Lambda(site, name, captured), 1);
        } else {
            stack.compute(0, Type.getReturnType(descriptor).getSize());
        }
    }

    @Override
    public void visitJumpInsn(int opcode, Label label) {
        boolean comparesTwo = opcode >= Opcodes.IF_ICMPEQ && opcode <= Opcodes.IF_ACMPNE;
        stack.pop(opcode == Opcodes.GOTO ? 0 : comparesTwo ? 2 : 1);
        stack.jumpTo(label);
        if (opcode == Opcodes.GOTO) {
            stack.leave();
        }
    }

    @Override
    public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... cases) {
        stack.pop(1);
        stack.jumpTo(otherwise);
        List.of(cases).forEach(stack::jumpTo);
        stack.leave();
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] cases) {
        visitTableSwitchInsn(0, 0, otherwise, cases);
    }

    @Override
    public void visitTryCatchBlock(Label start, Label end, Label handler, @Nullable String type) {
        stack.catchAt(handler);
    }

    @Override
    public void visitLabel(Label label) {
        stack.arriveAt(label);
    }
}
