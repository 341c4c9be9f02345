package dev.skiff.build;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.concurrent.CopyOnWriteArrayList;

/** A step of the build: runs a few usual queries on the self-contained jar, and lists in it the classes that they load, for WarmUp. */
public final class ListFirstClasses {
    private static final String LIST = "dev/skiff/sql/session/first-classes.txt";

    private ListFirstClasses() {}

    /** Takes the jar, which it changes in place, and a folder for a warehouse. */
    public static void main(String[] arguments) throws IOException, SQLException {
        Path jar = Path.of(arguments[0]);
        Path warehouse = Path.of(arguments[1]);
        classesFor(
                jar,
                warehouse,
                "CREATE OR REPLACE TABLE items AS SELECT i AS id, 'item ' || i AS name FROM range(100) r(i)",
                "CREATE OR REPLACE TABLE sales AS SELECT i % 7 AS item, i * 0.5 AS amount FROM range(100) r(i)");
        List<String> names = classesFor(
                jar,
                warehouse,
                "SELECT * FROM items WHERE id > 2 ORDER BY name",
                "SELECT name, count(*), sum(amount) FROM sales JOIN items ON item = id GROUP BY name LIMIT 10");
        try (FileSystem content = FileSystems.newFileSystem(jar)) {
            Files.write(content.getPath(LIST), names);
        }
    }

    /** In the order in which a new class loader comes to them. */
    private static List<String> classesFor(Path jar, Path warehouse, String... statements)
            throws IOException, SQLException {
        List<String> names = new CopyOnWriteArrayList<>();
        Properties properties = new Properties();
        properties.setProperty("warehouse", warehouse.toString());
        try (URLClassLoader loader =
                        new URLClassLoader(new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader()) {
                            @Override
                            protected Class<?> findClass(String name) throws ClassNotFoundException {
                                Class<?> found = super.findClass(name);
                                names.add(name);
                                return found;
                            }
                        };
                Connection connection = ServiceLoader.load(Driver.class, loader)
                        .findFirst()
                        .orElseThrow()
                        .connect("jdbc:paimon:", properties);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                if (statement.execute(sql)) {
                    ResultSet rows = statement.getResultSet();
                    rows.next();
                    rows.getString(1);
                }
            }
        }
        return List.copyOf(names);
    }
}
