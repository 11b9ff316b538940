package io.namedlocks.spring.internal.selfcalls;

import java.util.Collections;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** What the Kotlin compiler generates around the code that the user wrote. */
final class KotlinForms {
    /** The method that has the code of a suspend lambda. */
    static final String SUSPEND_BODY = "invokeSuspend(Ljava/lang/Object;)Ljava/lang/Object;";

    private KotlinForms() {}

    /**
     * Turns a suspend function back into plain code. It jumps to where it left off, and restores the variables that it saved
     * in fields, to the same effect as if it had never been suspended.
     */
    static void removeSuspension(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof TableSwitchInsnNode resume
                    && resume.getPrevious() instanceof FieldInsnNode state
                    && state.name.equals("label")
                    && (method.desc.contains("Lkotlin/coroutines/Continuation;)")
                            || SUSPEND_BODY.equals(method.name + method.desc))) {
                Collections.fill(resume.labels, resume.labels.get(0));
            }
        }
    }

    /** Whether a suspend function saves a variable in this field. */
    static boolean isSavedVariable(FieldInsnNode field) {
        return field.name.matches("L\\$\\d+");
    }

    /** Whether the class only resumes the suspend function that makes it. */
    static boolean isContinuation(String superName) {
        return superName.equals("kotlin/coroutines/jvm/internal/ContinuationImpl");
    }

    /** Whether the static field holds an object declaration, a companion or an unbound reference. */
    static boolean isSingleton(FieldInsnNode field) {
        return field.name.equals("INSTANCE") || field.desc.equals("L" + field.owner + "$" + field.name + ";");
    }

    /** Whether the static method is a part of a member function, such as {@code update$default}. */
    static boolean isPartOfMember(Site site) {
        return site.name().contains("$") || site.owner().endsWith("$DefaultImpls");
    }
}
