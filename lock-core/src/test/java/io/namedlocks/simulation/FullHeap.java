package io.namedlocks.simulation;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Loads the library and its tests again, with a check wherever the code of the cluster, of elections or of JDK locks may allocate. A test can make that fail. */
public final class FullHeap extends ClassLoader {
    private static final Pattern ALLOCATING =
            Pattern.compile("java/util/.*\\.(add|addAll|put|computeIfAbsent|iterator|stream|toList|copyOf|set|cancel)");
    private static final Pattern CHECKED =
            Pattern.compile(".*\\.internal\\.(cluster\\.|leaders\\.(Candidate|Elections)|JdkLocks).*");

    /** Says whether the next allocation fails. Only the copy of this class that was loaded again is asked. */
    static BooleanSupplier fails = () -> false;

    private FullHeap() {
        super(FullHeap.class.getClassLoader());
    }

    /** Runs a new copy of a class with a public constructor. */
    static void run(Class<? extends Runnable> type) throws ReflectiveOperationException {
        ((Runnable) new FullHeap().loadClass(type.getName()).getConstructor().newInstance()).run();
    }

    public static void check() {
        if (fails.getAsBoolean()) {
            throw new NodeClock.InjectedError();
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("io.namedlocks.")) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : findClass(name);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (file == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] code = CHECKED.matcher(name).matches() ? withChecks(file.readAllBytes()) : file.readAllBytes();
            return defineClass(name, code, 0, code.length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] withChecks(byte[] code) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(code)
                .accept(
                        new ClassVisitor(Opcodes.ASM9, writer) {
                            @Override
                            public MethodVisitor visitMethod(
                                    int access, String name, String type, String generics, String[] thrown) {
                                MethodVisitor method = super.visitMethod(access, name, type, generics, thrown);
                                return name.equals("<clinit>") ? method : new Checks(method);
                            }
                        },
                        0);
        return writer.toByteArray();
    }

    private static final class Checks extends MethodVisitor {
        Checks(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        private void addCheck() {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(FullHeap.class), "check", "()V", false);
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            super.visitTypeInsn(opcode, type);
            if (opcode == Opcodes.NEW) {
                addCheck();
            }
        }

        /** A lambda that captures something, or a concatenation. */
        @Override
        public void visitInvokeDynamicInsn(String name, String type, Handle bootstrap, Object... arguments) {
            if (Type.getArgumentCount(type) > 0) {
                addCheck();
            }
            super.visitInvokeDynamicInsn(name, type, bootstrap, arguments);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type, boolean onInterface) {
            if (ALLOCATING.matcher(owner + "." + name).matches()) {
                addCheck();
            }
            super.visitMethodInsn(opcode, owner, name, type, onInterface);
        }
    }
}
