package dev.skiff.tck.engines;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Keeps in the build's folder what is too long for a failure's message. */
final class Report {
    private Report() {}

    static List<String> write(String file, List<String> lines) throws IOException {
        Files.write(Path.of("target", file), lines);
        return lines;
    }
}
