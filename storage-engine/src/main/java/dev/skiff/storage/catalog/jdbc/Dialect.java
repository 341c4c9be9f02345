package dev.skiff.storage.catalog.jdbc;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What differs between the databases that can hold a catalog. */
enum Dialect {
    POSTGRESQL(
            "org.postgresql:postgresql",
            "EXTRACT(EPOCH FROM NOW() - acquired_at)",
            Map.of("connectTimeout", "5", "socketTimeout", "10")),
    MYSQL(
            "com.mysql:mysql-connector-j",
            "TIMESTAMPDIFF(SECOND, acquired_at, NOW())",
            Map.of("connectTimeout", "5000", "socketTimeout", "10000")),
    MARIADB(
            "org.mariadb.jdbc:mariadb-java-client",
            "TIMESTAMPDIFF(SECOND, acquired_at, NOW())",
            Map.of("connectTimeout", "5000", "socketTimeout", "10000")),
    SQLITE(
            "org.xerial:sqlite-jdbc",
            "strftime('%s', 'now') - strftime('%s', acquired_at)",
            Map.of("busy_timeout", "30000"));

    /** The Maven artifact of the driver. */
    final String artifact;

    /** The seconds since a lock was taken, by the database's clock. */
    final String lockAge;

    /** The driver's settings that end the wait for a server which does not answer. */
    final Map<String, String> timeouts;

    Dialect(String artifact, String lockAge, Map<String, String> timeouts) {
        this.artifact = artifact;
        this.lockAge = lockAge;
        this.timeouts = timeouts;
    }

    static Dialect of(String uri) {
        return Stream.of(values())
                .filter(dialect -> uri.startsWith(dialect.prefix()))
                .findFirst()
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "With metastore=jdbc, the property uri must be a URL that starts with one of "
                                + Stream.of(values()).map(Dialect::prefix).toList()));
    }

    String prefix() {
        return "jdbc:" + name().toLowerCase(Locale.ROOT) + ":";
    }

    /** SQLite's driver gives no SQLSTATE. */
    boolean isMissingTable(SQLException e) {
        return this == SQLITE
                ? says(e, "no such table")
                : "42P01".equals(e.getSQLState()) || "42S02".equals(e.getSQLState());
    }

    boolean isDuplicateKey(SQLException e) {
        return this == SQLITE
                ? says(e, "UNIQUE constraint failed")
                : String.valueOf(e.getSQLState()).startsWith("23");
    }

    private static boolean says(SQLException e, String words) {
        return String.valueOf(e.getMessage()).contains(words);
    }
}
