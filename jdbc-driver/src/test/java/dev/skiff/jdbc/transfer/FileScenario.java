package dev.skiff.jdbc.transfer;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A connection in Berlin's zone that may use the files of a new folder. */
abstract class FileScenario {
    @TempDir
    Path folder;

    Skiff skiff;
    private int tables;

    @BeforeEach
    void open() throws SQLException {
        skiff = Skiff.open(folder.resolve("warehouse"), "fileAccess=true", "timeZone=Europe/Berlin");
    }

    @AfterEach
    void close() throws SQLException {
        skiff.close();
    }

    Path write(String name, String content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), content);
    }

    Path csv(String content) throws IOException {
        return write("in.csv", content);
    }

    Path export(String query, String name, String... options) throws IOException, SQLException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        skiff.execute("COPY (" + query + ") TO '" + file + "'" + with(options));
        return file;
    }

    /** The rows of a new table with those columns after a load. */
    List<String> load(String columns, Object files, String... options) throws SQLException {
        String table = "t" + ++tables;
        skiff.execute(
                "CREATE TABLE " + table + " (" + columns + ")",
                "COPY " + table + " FROM '" + files + "'" + with(options));
        return skiff.query("SELECT * FROM " + table);
    }

    List<String> read(Path file, String... arguments) throws SQLException {
        return skiff.query(reading(file, arguments));
    }

    /** The names and types that the function finds. */
    List<String> columns(Path file, String... arguments) throws SQLException {
        return skiff.query("DESCRIBE " + reading(file, arguments)).stream()
                .map(row -> row.replaceFirst("^(.*?) \\| (.*?) \\|.*", "$1 $2"))
                .toList();
    }

    /** The message of the statement's first warning; empty if it has none. */
    String warning(String sql) throws SQLException {
        try (Statement statement = skiff.connection().createStatement()) {
            statement.execute(sql);
            SQLWarning warning = statement.getWarnings();
            return warning == null ? "" : warning.getMessage();
        }
    }

    /** The function that reads the files. */
    String function() {
        return "read_csv";
    }

    String reading(Path file, String... arguments) {
        return "SELECT * FROM " + function() + "('" + file + "'" + (arguments.length == 0 ? "" : ", ")
                + String.join(", ", arguments) + ")";
    }

    static void assertRefused(ThrowingCallable statement, String... named) {
        assertThatThrownBy(statement).isInstanceOf(SQLException.class).hasMessageContainingAll(named);
    }

    private static String with(String... options) {
        return options.length == 0 ? "" : " WITH (" + String.join(", ", options) + ")";
    }
}
