package dev.skiff.tck.engines;

import dev.skiff.tck.JavaProcess;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/**
 * A program from {@code src/test/resources/engines}, compiled against an engine's jars.
 *
 * @param folder where it runs, and keeps its temporary files
 */
public record EngineProgram(String classPath, Path folder) {
    /** For tests, which end before the optimising compiler would pay. */
    public static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1500m");

    private static final String SOURCES = "src/test/resources/engines";

    /** The engine is one of the folders in {@code classpaths}. The program may also use the given classes of the tests. */
    public static EngineProgram compile(String engine, String program, Path folder, Class<?>... shared)
            throws IOException {
        String jars = JavaProcess.classPath(engine);
        for (Class<?> type : shared) {
            URL place = type.getProtectionDomain().getCodeSource().getLocation();
            jars += File.pathSeparator + Path.of(URI.create(place.toString()));
        }
        Path classes = Files.createDirectories(folder.resolve("classes"));
        String source = SOURCES + "/" + program + ".java";
        if (ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-nowarn",
                                "-sourcepath",
                                SOURCES,
                                "-cp",
                                jars,
                                "-d",
                                classes.toString(),
                                source)
                != 0) {
            throw new IllegalStateException(source + " does not compile");
        }
        return new EngineProgram(jars + File.pathSeparator + classes, folder);
    }

    /** Starts a JVM with the flags, on a main class and its arguments. */
    public ChildEngine start(List<String> jvmFlags, String... mainClassAndArguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dfile.encoding=UTF-8",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                classPath));
        command.addAll(jvmFlags);
        command.addAll(List.of(mainClassAndArguments));
        return new ChildEngine(command, folder);
    }
}
