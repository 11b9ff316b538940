package io.namedlocks.spring.internal.selfcalls;

import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** A call or a lambda in the method {@code author}, and the method that it names. */
record Site(Body author, AbstractInsnNode instruction, int opcode, String owner, String name, String descriptor) {
    static Site of(Body author, MethodInsnNode call) {
        return new Site(author, call, call.getOpcode(), call.owner, call.name, call.desc);
    }

    static Site of(Body author, InvokeDynamicInsnNode lambda, Handle target) {
        int opcode = switch (target.getTag()) {
            case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
            case Opcodes.H_INVOKESPECIAL -> Opcodes.INVOKESPECIAL;
            default -> Opcodes.INVOKEVIRTUAL;
        };
        return new Site(author, lambda, opcode, target.getOwner(), target.getName(), target.getDesc());
    }

    String signature() {
        return name + descriptor;
    }

    boolean hasReceiver() {
        return opcode != Opcodes.INVOKESTATIC;
    }

    boolean isConstructor() {
        return name.equals("<init>");
    }

    /** Whether the author returns the call's result at once. */
    boolean isReturned() {
        AbstractInsnNode next = instruction.getNext();
        while (next.getOpcode() < 0 || next.getOpcode() == Opcodes.CHECKCAST) {
            next = next.getNext();
        }
        return next.getOpcode() == Opcodes.ARETURN;
    }
}
