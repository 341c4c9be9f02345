package dev.skiff.tck.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeapTest {
    @TempDir
    private Path folder;

    @Test
    void aFirstWriteThatFindsTheHeapFullSpoilsNoLaterOne() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("temporary"));
        String classes = Path.of(Host.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toString();
        JavaProcess host = JavaProcess.run(
                "",
                List.of(
                        "-Xmx96m",
                        "-XX:+UseSerialGC",
                        "-cp",
                        Skiff.jar() + File.pathSeparator + classes,
                        Host.class.getName(),
                        "jdbc:paimon:" + folder.resolve("lake") + "?tempDir=" + temporary));
        assertThat(host.out().lines().distinct()).as(host.err()).containsExactly("53200", "written");
        assertThat(temporary).isEmptyDirectory();
    }

    /** Fills its heap, and gives it back a little at a time until a write works. */
    static final class Host {
        private static final int PIECE = 64 << 10;

        private Host() {}

        public static void main(String[] args) throws SQLException {
            try (Connection connection = DriverManager.getConnection(args[0])) {
                connection.createStatement().execute("CREATE TABLE t (n INT PRIMARY KEY, s STRING)");
                PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (1, 'a')");
                Deque<byte[]> held = new ArrayDeque<>(4096);
                try {
                    while (true) {
                        held.add(new byte[PIECE]);
                    }
                } catch (OutOfMemoryError full) {
                    held.poll();
                }
                for (int step = 0; !held.isEmpty(); step += 1 + step / 4) {
                    for (int i = 0; i < step; i++) {
                        held.poll();
                    }
                    try {
                        insert.execute();
                        System.out.println("written");
                        return;
                    } catch (SQLException e) {
                        System.out.println(e.getSQLState());
                    }
                }
            }
        }
    }
}
