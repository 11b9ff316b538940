package io.namedlocks.spring.internal.selfcalls;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.AnnotationVisitor;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.util.ClassUtils;

/** The methods of one class. Spring's ASM reads class files of any version. */
final class ClassFile extends ClassVisitor {
    final String name;
    final @Nullable String superName;
    final Map<String, Body> methods = new LinkedHashMap<>();
    private String source = "Unknown Source";
    private boolean exempt;

    ClassFile(ClassReader reader) {
        super(SpringAsmInfo.ASM_VERSION);
        name = reader.getClassName();
        superName = reader.getSuperName();
        reader.accept(this, ClassReader.SKIP_FRAMES);
    }

    static String shortName(String className) {
        return ClassUtils.getShortName(className.replace('/', '.'));
    }

    /** A place in the source, as a stack trace gives it. */
    String at(int line) {
        return line > 0 ? source + ":" + line : source;
    }

    boolean isExempt() {
        return exempt;
    }

    boolean sharesPackageWith(String type) {
        return name.substring(0, name.lastIndexOf('/') + 1).equals(type.substring(0, type.lastIndexOf('/') + 1));
    }

    @Override
    public void visitSource(@Nullable String file, @Nullable String debug) {
        source = file == null ? source : file;
    }

    @Override
    public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
        exempt |= descriptor.equals(Body.EXEMPTION);
        return null;
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String method, String descriptor, @Nullable String generic, String @Nullable [] exceptions) {
        Body body = new Body(this, access, method, descriptor);
        methods.put(body.signature(), body);
        return new BodyReader(body);
    }
}
