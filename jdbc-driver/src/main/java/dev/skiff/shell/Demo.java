package dev.skiff.shell;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A tour of both kinds of table on a temporary warehouse: shows each paragraph of a script, then runs it. */
final class Demo {
    private Demo() {}

    static boolean play(PrintWriter out, PrintWriter err) throws IOException, SQLException {
        Path warehouse = Files.createTempDirectory("skiff-demo");
        try (Connection connection = Shell.connect(warehouse.toString(), Map.of());
                InputStream script = Objects.requireNonNull(Demo.class.getResourceAsStream("demo.sql"))) {
            ScriptRunner runner = new ScriptRunner(connection, new Screen(out, err, null), Format.TABLE);
            for (String paragraph : new String(script.readAllBytes(), StandardCharsets.UTF_8).split("\n\n", -1)) {
                out.println(paragraph.strip());
                out.flush();
                if (!runner.run(new ShellScript("", paragraph))) {
                    return false;
                }
                out.println();
            }
            return true;
        } finally {
            try (Stream<Path> files = Files.walk(warehouse)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }
}
