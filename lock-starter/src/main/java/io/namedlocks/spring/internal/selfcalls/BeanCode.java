package io.namedlocks.spring.internal.selfcalls;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;

/** The bytecode that one bean class can reach, read as it is needed, and the JVM's rules for which method a call runs. */
final class BeanCode {
    private static final int VERSION_OFFSET = 6;

    final Class<?> type;
    private final Map<String, Optional<ClassNode>> files = new HashMap<>();
    private final Map<Body, DataFlow> flows = new HashMap<>();
    private final Map<String, Body> defaults = new HashMap<>();

    BeanCode(Class<?> type) {
        this.type = type;
        for (Method method : type.getMethods()) {
            Body body = method.isDefault() ? bodyOf(method, type) : null;
            if (body != null) {
                defaults.put(body.signature(), body);
            }
        }
    }

    /** The bean's constructors and methods, with the inherited ones but without those that it overrides. */
    List<Body> bodies() {
        List<Body> bodies = new ArrayList<>(bodiesOf(Type.getInternalName(type)));
        bodies.addAll(defaults.values());
        return bodies;
    }

    /** As {@link #bodies()}, for any class, and without default methods. */
    List<Body> bodiesOf(String className) {
        return methodsOf(className)
                .filter(body -> body.isConstructor()
                        || body.isAny(Opcodes.ACC_PRIVATE)
                        || body.equals(lookUp(className, body.signature())))
                .toList();
    }

    /** The code that a class has for a method, which may be a bridge to it. */
    @Nullable
    Body bodyOf(Method method, Class<?> in) {
        String signature = method.getName() + Type.getMethodDescriptor(method);
        Body own = lookUp(Type.getInternalName(in), signature);
        return own != null ? own : lookUp(Type.getInternalName(method.getDeclaringClass()), signature);
    }

    /** The code of a Kotlin suspend lambda, or null for any other class. */
    @Nullable
    Body suspendBodyOf(String className) {
        return lookUp(className, KotlinForms.SUSPEND_BODY);
    }

    /** Whether to follow the objects of a class that a method makes: those of its own package, but for continuations. */
    boolean isFollowed(String className, Body maker) {
        return maker.sharesPackageWith(className)
                && file(className)
                        .filter(file -> !KotlinForms.isContinuation(file.superName))
                        .isPresent();
    }

    DataFlow flowOf(Body body) {
        return flows.computeIfAbsent(body, DataFlow::new);
    }

    /** The method that a call runs on the bean. */
    @Nullable
    Body resolveOnBean(Site site) {
        Body found = resolve(site, Type.getInternalName(type));
        return found != null ? found : defaults.get(site.signature());
    }

    /** The method that a call runs on an instance of a class. */
    @Nullable
    Body resolve(Site site, String receiver) {
        Body named = lookUp(site.owner(), site.signature());
        boolean fixed = site.opcode() == Opcodes.INVOKESPECIAL || (named != null && named.isAny(Opcodes.ACC_PRIVATE));
        return fixed ? named : lookUp(receiver, site.signature());
    }

    private @Nullable Body lookUp(String className, String signature) {
        return methodsOf(className)
                .filter(body -> body.signature().equals(signature))
                .findFirst()
                .orElse(null);
    }

    /** A class's methods, and then those of its superclasses. */
    private Stream<Body> methodsOf(String className) {
        return file(className).stream()
                .flatMap(file -> Stream.concat(
                        file.methods.stream().map(method -> new Body(file, method)), methodsOf(file.superName)));
    }

    /** Empty for the JDK's classes, and for one without a file: a generated class, or any in a native image. */
    private Optional<ClassNode> file(String className) {
        return className.startsWith("java/") ? Optional.empty() : files.computeIfAbsent(className, this::read);
    }

    private Optional<ClassNode> read(String className) {
        try (InputStream in = type.getResourceAsStream("/" + className + ".class")) {
            if (in == null) {
                return Optional.empty();
            }
            // ASM refuses a version that is newer than itself, though a new JDK does not change the instructions.
            byte[] bytes = in.readAllBytes();
            ByteBuffer.wrap(bytes).putShort(VERSION_OFFSET, (short) Opcodes.V17);
            ClassNode file = new ClassNode();
            new ClassReader(bytes).accept(file, ClassReader.SKIP_FRAMES);
            file.methods.forEach(KotlinForms::removeSuspension);
            return Optional.of(file);
        } catch (IOException e) {
            throw new UncheckedIOException("Could not read the class " + className, e);
        }
    }
}
