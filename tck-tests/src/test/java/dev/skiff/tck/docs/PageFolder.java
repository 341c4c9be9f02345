package dev.skiff.tck.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** The working folder of one page's examples. It has a launcher and the warehouse {@code lake}. */
record PageFolder(Path folder) {
    private static final Path FIXTURES = Path.of("src/test/resources/examples");
    private static final long PATIENCE_MINUTES = 5;
    private static final Path ARCHIVE = Path.of("target", "examples.jsa").toAbsolutePath();
    private static final List<String> QUICK_START =
            List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xlog:disable");
    private static final String JAVA = "'" + Path.of(System.getProperty("java.home"), "bin", "java") + "' "
            + String.join(" ", QUICK_START) + " '-XX:SharedArchiveFile=" + ARCHIVE + "'";

    /** The variables are fields, so that an example may declare its own under the same names. */
    private static final String PROGRAM = """
            import dev.skiff.jdbc.*;
            import java.io.*;
            import java.math.*;
            import java.nio.file.*;
            import java.sql.*;
            import java.time.*;
            import java.util.*;
            import java.util.concurrent.*;
            import java.util.function.*;
            import java.util.stream.*;
            %s
            public class Example {
                Connection connection = DriverManager.getConnection("jdbc:paimon:lake");
                Statement statement = connection.createStatement();
            %s
                Example() throws Exception {
            %s
                }

                public static void main(String[] arguments) throws Exception {
                    new Example();
                }
            }
            """;

    /** Each example starts a JVM, in half the time with a class-data archive. The launcher makes one in the same way. */
    static void archiveClasses() throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(QUICK_START);
        arguments.addAll(List.of(
                "-XX:ArchiveClassesAtExit=" + ARCHIVE, "-jar", Skiff.jar().toString(), "demo"));
        JavaProcess.run("", arguments);
    }

    /** Copies the page's fixtures, if it has any, and runs the {@code setup.sql} and {@code setup.sh} among them. */
    void prepare(String page) throws Exception {

        Path launcher = Files.writeString(
                folder.resolve("skiff"), "#!/bin/sh\nexec " + JAVA + " -jar '" + Skiff.jar() + "' \"$@\"\n");
        assertThat(launcher.toFile().setExecutable(true)).isTrue();
        if (Files.isDirectory(FIXTURES.resolve(page))) {
            try (Stream<Path> files = Files.list(FIXTURES.resolve(page))) {
                for (Path file : files.toList()) {
                    Files.copy(file, folder.resolve(file.getFileName()));
                }
            }
        }
        run("[ ! -f setup.sql ] || ./skiff lake -f setup.sql\n[ ! -f setup.sh ] || . ./setup.sh", "", false);
    }

    void compile(String java) throws IOException {
        Path fields = folder.resolve("fields.txt");
        Path source = Files.writeString(
                folder.resolve("Example.java"),
                PROGRAM.formatted(
                        java.lines().filter(line -> line.startsWith("import ")).collect(Collectors.joining("\n")),
                        Files.exists(fields) ? Files.readString(fields) : "",
                        java.replaceAll("(?m)^import .*", "")));
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        messages,
                        messages,
                        "-proc:none",
                        "-encoding",
                        "UTF-8",
                        "-cp",
                        Skiff.jar().toString(),
                        source.toString());
        assertThat(status).as(messages.toString(StandardCharsets.UTF_8)).isZero();
    }

    void runCompiled(boolean endless) throws Exception {
        run("exec " + JAVA + " -cp '" + Skiff.jar() + File.pathSeparator + ".' Example", "", endless);
    }

    /** The lines that a shell script prints. It must succeed or, if it is endless, print a first line. */
    List<String> run(String script, String input, boolean endless) throws Exception {
        Path errors = folder.resolve(".errors");
        ProcessBuilder builder = new ProcessBuilder(
                        "bash",
                        "-e",
                        Files.writeString(folder.resolve(".script"), script).toString())
                .directory(folder.toFile())
                .redirectInput(
                        Files.writeString(folder.resolve(".input"), input).toFile())
                .redirectError(errors.toFile());
        builder.environment().put("LC_ALL", "C.UTF-8");
        builder.environment()
                .merge(
                        "PATH",
                        Path.of(System.getProperty("java.home"), "bin").toString(),
                        (old, java) -> java + File.pathSeparator + old);
        Process process = builder.start();
        CompletableFuture.delayedExecutor(PATIENCE_MINUTES, TimeUnit.MINUTES).execute(() -> end(process));
        try (BufferedReader out = process.inputReader(StandardCharsets.UTF_8)) {
            List<String> lines = out.lines().limit(endless ? 1 : Long.MAX_VALUE).toList();
            assertThat(endless ? !lines.isEmpty() : process.waitFor() == 0)
                    .withFailMessage("%s%nfailed with:%n%s", script, Files.readString(errors))
                    .isTrue();
            return lines;
        } finally {
            end(process);
            process.waitFor();
        }
    }

    private static void end(Process process) {
        if (process.isAlive()) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }
}
