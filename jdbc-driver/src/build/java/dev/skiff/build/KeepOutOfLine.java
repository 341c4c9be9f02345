package dev.skiff.build;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * A step of the build on the self-contained jar: it keeps the JIT from inlining the methods that run once for a batch, a page or a
 * plan. They have much code and take little time. HotSpot would compile them anew into each caller, for tenths of a second each, while
 * the hot loops wait their turn.
 *
 * <p>A library has no flag or annotation for that, but HotSpot inlines no long method. So these get a tail that is never run.
 */
public final class KeepOutOfLine {
    private static final List<String> PACKAGES = List.of("storage", "sql", "jdbc");
    /** HotSpot's MaxInlineSize. Such a method is no more code than its call. */
    private static final int TRIVIAL_BYTES = 35;
    /** HotSpot's FreqInlineSize. */
    private static final int MOST_INLINED_BYTES = 325;

    private KeepOutOfLine() {}

    /** Changes the given jar in place. */
    public static void main(String[] arguments) throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(arguments[0]))) {
            for (String name : PACKAGES) {
                try (Stream<Path> files = Files.walk(jar.getPath("dev", "skiff", name))) {
                    for (Path file : files.filter(path -> path.toString().endsWith(".class"))
                            .toList()) {
                        Files.write(file, padded(Files.readAllBytes(file)));
                    }
                }
            }
        }
    }

    /** Code for one value takes or gives a number, such as a position. It gets no batch, and makes no vector, list or the like. */
    private static boolean mayRunForEachValue(String descriptor) {
        Type result = Type.getReturnType(descriptor);
        if (descriptor.contains("/Batch;") || result.getDescriptor().matches("L(dev/skiff|java/util)/.*")) {
            return false;
        }
        return isNumber(result)
                || result.equals(Type.BOOLEAN_TYPE)
                || Arrays.stream(Type.getArgumentTypes(descriptor)).anyMatch(KeepOutOfLine::isNumber);
    }

    private static boolean isNumber(Type type) {
        return type.getSort() >= Type.CHAR && type.getSort() <= Type.DOUBLE;
    }

    private static byte[] padded(byte[] classFile) {
        ClassWriter writer = new ClassWriter(0);
        ClassVisitor padding = new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(
                    int access, String name, String descriptor, String signature, String[] exceptions) {
                MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
                return mayRunForEachValue(descriptor) ? method : new Tail(method);
            }
        };
        new ClassReader(classFile).accept(padding, 0);
        return writer.toByteArray();
    }

    /** The verifier checks dead code too, so it ends by throwing what a frame says is on the stack. */
    private static final class Tail extends MethodVisitor {
        Tail(MethodVisitor method) {
            super(Opcodes.ASM9, method);
        }

        @Override
        public void visitMaxs(int maxStack, int maxLocals) {
            Label end = new Label();
            visitLabel(end);
            if (end.getOffset() > TRIVIAL_BYTES && end.getOffset() <= MOST_INLINED_BYTES) {
                visitFrame(Opcodes.F_FULL, 0, null, 1, new Object[] {"java/lang/Throwable"});
                for (int size = end.getOffset(); size < MOST_INLINED_BYTES; size++) {
                    visitInsn(Opcodes.NOP);
                }
                visitInsn(Opcodes.ATHROW);
            }
            super.visitMaxs(Math.max(maxStack, 1), maxLocals);
        }
    }
}
