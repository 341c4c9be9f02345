package dev.skiff.tck;

import dev.skiff.jdbc.SkiffDriver;
import dev.skiff.shell.Shell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/**
 * A connection through the self-contained jar, which is loaded in a class loader of its own, as DBeaver loads it. The driver's own
 * tests run before that jar is built, so their POM sets {@code skiff.plain}, and they get the classes on the class path.
 */
public record Skiff(Connection connection) implements AutoCloseable {
    private static final boolean PLAIN = Boolean.getBoolean("skiff.plain");
    private static final Driver DRIVER = PLAIN ? new SkiffDriver() : driverBeside();

    public static Path jar() {
        if (PLAIN) {
            throw new IllegalStateException("A test that needs the self-contained jar belongs in tck-tests");
        }
        return Path.of(System.getProperty("skiff.jar", "../jdbc-driver/target/skiff-jdbc.jar"))
                .toAbsolutePath();
    }

    public static Driver driver() {
        return DRIVER;
    }

    /** Runs the shell in a new JVM, with the text as its standard input. */
    public static JavaProcess shell(String input, String... arguments) throws IOException, InterruptedException {
        return JavaProcess.run(input, shellArguments(List.of("-XX:TieredStopAtLevel=1"), arguments));
    }

    /** What {@code java} takes to start the shell. */
    public static List<String> shellArguments(List<String> jvmFlags, String... arguments) {
        List<String> all = new ArrayList<>(jvmFlags);
        all.addAll(
                PLAIN
                        ? List.of("-cp", System.getProperty("java.class.path"), Shell.class.getName())
                        : List.of("-jar", jar().toString()));
        all.addAll(List.of(arguments));
        return all;
    }

    /** Connects with properties of the form {@code key=value}. */
    public static Skiff open(Path warehouse, String... properties) throws SQLException {
        String query = properties.length == 0 ? "" : "?" + String.join("&", properties);
        return new Skiff(DRIVER.connect("jdbc:paimon:" + warehouse + query, new Properties()));
    }

    /** Runs the statements, and returns the update count of the last. */
    public long execute(String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
            return statement.getLargeUpdateCount();
        }
    }

    /** The query's rows in the form of {@link RowText}. */
    public List<String> query(String sql) throws SQLException {
        return query(connection, sql);
    }

    /** As {@link #query(String)}, on any driver. */
    public static List<String> query(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return rows(statement.executeQuery(sql));
        }
    }

    /** Reads the result to its end, and closes it. */
    public static List<String> rows(ResultSet result) throws SQLException {
        try (result) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(RowText.ofCurrentRow(result));
            }
            return rows;
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    /** The driver in a new class loader, which also has the jars of these classes, as a tool's list of libraries gives it. */
    public static Driver driverBeside(Class<?>... libraries) {
        try {
            List<URL> jars = new ArrayList<>(List.of(jar().toUri().toURL()));
            Stream.of(libraries)
                    .forEach(type ->
                            jars.add(type.getProtectionDomain().getCodeSource().getLocation()));
            ClassLoader loader = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
            return ServiceLoader.load(Driver.class, loader)
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException("No driver in " + jar() + "; run mvn package"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
