package io.namedlocks.spring.internal.selfcalls;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.Opcodes;
import org.springframework.asm.Type;

/** The bytecode that one bean class can reach, read as it is needed, and the JVM's rules for which method a call runs. */
final class BeanCode {
    final Class<?> type;
    private final Map<String, Optional<ClassFile>> files = new HashMap<>();
    private final Map<String, Body> defaults = new HashMap<>();

    BeanCode(Class<?> type) {
        this.type = type;
        for (Method method : type.getMethods()) {
            Body body = method.isDefault() ? bodyOf(method) : null;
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
        return hierarchy(className).stream()
                .flatMap(file -> file.methods.values().stream())
                .filter(body -> body.isConstructor()
                        || body.isAny(Opcodes.ACC_PRIVATE)
                        || body.equals(lookUp(className, body.signature())))
                .toList();
    }

    @Nullable
    Body bodyOf(Method method) {
        return file(Type.getInternalName(method.getDeclaringClass()))
                .map(file -> file.methods.get(method.getName() + Type.getMethodDescriptor(method)))
                .orElse(null);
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
        for (ClassFile file : hierarchy(className)) {
            Body body = file.methods.get(signature);
            if (body != null) {
                return body;
            }
        }
        return null;
    }

    private List<ClassFile> hierarchy(String className) {
        List<ClassFile> classes = new ArrayList<>();
        for (Optional<ClassFile> next = file(className);
                next.isPresent();
                next = next.map(file -> file.superName).flatMap(this::file)) {
            classes.add(next.get());
        }
        return classes;
    }

    /** Empty for the JDK's classes, and for one without a file: a generated class, or any in a native image. */
    private Optional<ClassFile> file(String className) {
        return className.startsWith("java/") ? Optional.empty() : files.computeIfAbsent(className, this::read);
    }

    private Optional<ClassFile> read(String className) {
        try (InputStream in = type.getResourceAsStream("/" + className + ".class")) {
            return in == null ? Optional.empty() : Optional.of(new ClassFile(new ClassReader(in)));
        } catch (IOException e) {
            throw new UncheckedIOException("Could not read the class " + className, e);
        }
    }
}
