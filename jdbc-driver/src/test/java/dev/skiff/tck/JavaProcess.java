package dev.skiff.tck;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What a new JVM wrote, and how it ended. */
public record JavaProcess(int status, String out, String err) {
    /** A JVM like this one with the arguments, for a test that must act while it runs. */
    public static ProcessBuilder of(List<String> arguments) {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(arguments);
        return new ProcessBuilder(command);
    }

    public static JavaProcess run(String input, List<String> arguments) throws IOException, InterruptedException {
        Path errors = Files.createTempFile("process", ".err");
        try {
            Process process = of(arguments).redirectError(errors.toFile()).start();
            try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(StandardCharsets.UTF_8));
            }
            String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return new JavaProcess(process.waitFor(), out, Files.readString(errors));
        } finally {
            Files.delete(errors);
        }
    }

    /** The jars of another program, which the integration and benchmark profiles resolve from the POMs in classpaths. */
    public static String classPath(String program) throws IOException {
        return Files.readString(Path.of("target", program + ".classpath")).strip();
    }

    /** The jar or folder that a class was loaded from. */
    public static Path homeOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
