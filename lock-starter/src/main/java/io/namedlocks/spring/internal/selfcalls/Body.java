package io.namedlocks.spring.internal.selfcalls;

import io.namedlocks.spring.AllowSelfInvocation;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.springframework.util.ClassUtils;

/** A method as its class file has it. */
record Body(ClassNode owner, MethodNode method) {
    String name() {
        return method.name;
    }

    String signature() {
        return method.name + method.desc;
    }

    boolean isAny(int modifiers) {
        return (method.access & modifiers) != 0;
    }

    boolean isConstructor() {
        return method.name.equals("<init>");
    }

    boolean isExempt() {
        return annotations(owner.visibleAnnotations, method.visibleAnnotations)
                .anyMatch(Type.getDescriptor(AllowSelfInvocation.class)::equals);
    }

    /** Whether code outside the class can run it on an instance. Spring runs private listeners and callbacks too. */
    boolean isEntry() {
        if (isAny(Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC)) {
            // A bridge with the signature of the inherited method stands for that method.
            return isAny(Opcodes.ACC_BRIDGE) && calls(call -> signature().equals(call.name + call.desc));
        } else if (isAny(Opcodes.ACC_FINAL) && annotations().anyMatch("Lkotlin/jvm/JvmOverloads;"::equals)) {
            // From outside, a generated overload runs on the proxy, and calls the real function there.
            return !calls(call -> call.name.equals(method.name + "$default"));
        }
        return isConstructor()
                || !isAny(Opcodes.ACC_PRIVATE)
                || annotations().anyMatch(type -> type.matches("L(org/springframework|jakarta)/(?!(?i).*null).*"));
    }

    private boolean calls(Predicate<MethodInsnNode> wanted) {
        return Arrays.stream(method.instructions.toArray())
                .anyMatch(each -> each instanceof MethodInsnNode call && wanted.test(call));
    }

    private Stream<String> annotations() {
        return annotations(method.visibleAnnotations, method.invisibleAnnotations);
    }

    private static Stream<String> annotations(
            @Nullable List<AnnotationNode> one, @Nullable List<AnnotationNode> other) {
        return Stream.of(one, other)
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .map(annotation -> annotation.desc);
    }

    boolean sharesPackageWith(String type) {
        return ClassUtils.getPackageName(type.replace('/', '.'))
                .equals(ClassUtils.getPackageName(owner.name.replace('/', '.')));
    }

    /** An instruction's place in the source, as a stack trace gives it. */
    String placeOf(AbstractInsnNode instruction) {
        String source = Objects.requireNonNullElse(owner.sourceFile, "Unknown Source");
        for (AbstractInsnNode before = instruction; before != null; before = before.getPrevious()) {
            if (before instanceof LineNumberNode number) {
                return source + ":" + number.line;
            }
        }
        return source;
    }

    /** Such as {@code Drafts.update(long, String)}, without what Kotlin adds to the name for value classes. */
    @Override
    public String toString() {
        String type = ClassUtils.getShortName(owner.name.replace('/', '.'));
        return (isConstructor() ? "new " + type : type + "." + method.name.split("-", -1)[0])
                + Arrays.stream(Type.getArgumentTypes(method.desc))
                        .map(parameter -> ClassUtils.getShortName(parameter.getClassName()))
                        .collect(Collectors.joining(", ", "(", ")"));
    }
}
