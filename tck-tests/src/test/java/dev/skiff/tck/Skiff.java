package dev.skiff.tck;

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

/** A connection through the self-contained jar, which is loaded in a class loader of its own, as DBeaver loads it. */
public record Skiff(Connection connection) implements AutoCloseable {
    private static final Driver DRIVER = loadDriver();

    public static Path jar() {
        return Path.of(System.getProperty("skiff.jar", "../jdbc-driver/target/skiff-jdbc.jar"))
                .toAbsolutePath();
    }

    public static Driver driver() {
        return DRIVER;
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

    private static Driver loadDriver() {
        try {
            ClassLoader loader =
                    new URLClassLoader(new URL[] {jar().toUri().toURL()}, ClassLoader.getPlatformClassLoader());
            return ServiceLoader.load(Driver.class, loader)
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException("No driver in " + jar() + "; run mvn package"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
