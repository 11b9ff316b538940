package io.namedlocks.spring.internal.selfcalls;

import io.namedlocks.spring.AllowSelfInvocation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.asm.Opcodes;
import org.springframework.asm.Type;

/** What one method does with its operands, as far as calls are concerned. {@link BodyReader} fills it in. */
final class Body {
    static final String EXEMPTION = Type.getDescriptor(AllowSelfInvocation.class);

    /** {@code operands} start with the receiver, if there is one. */
    record Call(Site site, List<Term> operands) {}

    /** A value put in a field. For a static field or an array, the object is unknown. */
    record Store(Term object, String field, Term value) {}

    final ClassFile owner;
    final String name;
    final String descriptor;
    final List<String> annotations = new ArrayList<>();
    final Map<Integer, List<Term>> locals = new HashMap<>();
    final List<Call> calls = new ArrayList<>();
    final List<Store> stores = new ArrayList<>();
    final List<Term> returned = new ArrayList<>();
    private final int access;

    Body(ClassFile owner, int access, String name, String descriptor) {
        this.owner = owner;
        this.access = access;
        this.name = name;
        this.descriptor = descriptor;
    }

    String signature() {
        return name + descriptor;
    }

    boolean isAny(int modifiers) {
        return (access & modifiers) != 0;
    }

    boolean isConstructor() {
        return name.equals("<init>");
    }

    boolean isExempt() {
        return owner.isExempt() || annotations.contains(EXEMPTION);
    }

    /** Whether code outside the class can run it on an instance. Spring runs private listeners and callbacks too. */
    boolean isEntry() {
        return !isAny(Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC)
                && (isConstructor()
                        || !isAny(Opcodes.ACC_PRIVATE)
                        || annotations.stream().anyMatch(Body::isCallback));
    }

    private static boolean isCallback(String annotation) {
        return (annotation.startsWith("Lorg/springframework/") || annotation.startsWith("Ljakarta/"))
                && !annotation.matches("(?i).*null.*");
    }

    /** Such as {@code Drafts.update(long, String)}. */
    @Override
    public String toString() {
        List<String> parameters = new ArrayList<>();
        for (Type type : Type.getArgumentTypes(descriptor)) {
            parameters.add(ClassFile.shortName(type.getClassName()));
        }
        String type = ClassFile.shortName(owner.name);
        return (isConstructor() ? "new " + type : type + "." + name) + "(" + String.join(", ", parameters) + ")";
    }
}
