package dev.skiff.storage.catalog.jdbc;

import dev.skiff.storage.error.Secrets;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** Finds other databases' JDBC drivers. */
public final class Drivers {
    private Drivers() {}

    /** {@link DriverManager} knows only the drivers that somebody has loaded, which those in a tool's library list are not. */
    public static Optional<Driver> find(String url) {
        // A driver may log the URL that it turns down.
        String shown = Secrets.hide(url);
        Stream<Driver> beside = ServiceLoader.load(Driver.class, Drivers.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get);
        return Stream.concat(DriverManager.drivers(), beside)
                .filter(driver -> accepts(driver, shown))
                .findFirst();
    }

    private static boolean accepts(Driver driver, String url) {
        try {
            return driver.acceptsURL(url);
        } catch (SQLException e) {
            return false;
        }
    }
}
