package io.namedlocks.spring.internal.selfcalls;

import org.springframework.asm.Opcodes;

/** A method as a call instruction names it, and the instruction's line, or 0 if the class has no line numbers. */
record Site(int opcode, String owner, String name, String descriptor, int line) {
    String signature() {
        return name + descriptor;
    }

    boolean hasReceiver() {
        return opcode != Opcodes.INVOKESTATIC;
    }

    boolean isConstructor() {
        return name.equals("<init>");
    }
}
