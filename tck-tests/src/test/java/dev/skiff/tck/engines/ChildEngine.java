package dev.skiff.tck.engines;

import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * A running {@link EngineProgram}. It takes a command on each line, and answers
 * with lines that start with a mark: {@code >} for a row, then {@code .} when it is done or {@code !} with a failure.
 */
public final class ChildEngine implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final Process process;
    private final Path log;
    private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();

    ChildEngine(List<String> command, Path folder) throws IOException {
        log = Files.createTempFile(folder, "engine", ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectError(log.toFile());
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        process = builder.start();
        Thread listener = new Thread(() -> {
            process.inputReader(StandardCharsets.UTF_8).lines().forEach(answers::add);
            answers.add("!The JVM has ended");
        });
        listener.setDaemon(true);
        listener.start();
    }

    /** Sends a command with its arguments, and returns the rows of the answer. */
    public List<String> ask(String... command) throws IOException, InterruptedException {
        BufferedWriter out = process.outputWriter(StandardCharsets.UTF_8);
        out.write(String.join("\t", command).replace('\n', ' ') + "\n");
        out.flush();
        List<String> rows = new ArrayList<>();
        while (true) {
            String line = answers.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            if (line == null || line.startsWith("!")) {
                String errors = Files.readString(log);
                throw new AssertionError(
                        List.of(command) + " gave " + rows + " and then " + (line == null ? "nothing" : line) + "\n"
                                + errors.substring(Math.max(0, errors.length() - 8000)));
            } else if (line.equals(".")) {
                return rows;
            } else if (line.startsWith(">")) {
                rows.add(line.substring(1));
            }
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
