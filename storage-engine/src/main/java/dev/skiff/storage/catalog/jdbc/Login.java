package dev.skiff.storage.catalog.jdbc;

import dev.skiff.storage.catalog.CatalogProperties;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How to reach the catalog's database. It holds secrets, so it is no record. */
final class Login {
    private static final String PREFIX = "jdbc.";
    private static final int ANSWER_MILLIS = 60_000;

    /** The start of a URL, if that is plainly a host and a database or a file, with no credentials. */
    private static final Pattern HARMLESS_START =
            Pattern.compile("([\\w:]+//[\\w.\\-:,\\[\\]]+(/[\\w.\\-]*)?|jdbc:sqlite:[^?]*)(\\?.*)?", Pattern.DOTALL);

    private static final Pattern PASSWORD_IN_URL =
            Pattern.compile("(?i)(?:password\\d?=|//[^:/@]*:(?=[^?]*@))([^&;,)@]+)");

    private final String uri;
    private final Dialect dialect;
    private final Map<String, String> given;

    Login(Map<String, String> properties) {
        uri = properties.getOrDefault("uri", "").strip();
        dialect = Dialect.of(uri);
        given = CatalogProperties.below(PREFIX, properties);
    }

    Dialect dialect() {
        return dialect;
    }

    String address() {
        Matcher start = HARMLESS_START.matcher(uri);
        return "The catalog's database at " + (start.matches() ? start.group(1) : dialect.prefix() + "...");
    }

    Connection connect() throws SQLException {
        Properties settings = new Properties();
        dialect.timeouts.forEach((name, value) -> {
            if (!uri.contains(name + "=")) {
                settings.put(name, value);
            }
        });
        settings.putAll(given);
        Connection connection = driver().connect(uri, settings);
        try {
            connection.setAutoCommit(true);
            if (!uri.contains("socketTimeout=") && !given.containsKey("socketTimeout")) {
                connection.setNetworkTimeout(Runnable::run, ANSWER_MILLIS);
            }
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** Drivers repeat a URL that they cannot use. */
    String withoutSecrets(String message) {
        Stream<String> inUrl = PASSWORD_IN_URL.matcher(uri).results().map(found -> found.group(1));
        Stream<String> inProperties = given.entrySet().stream()
                .filter(property -> property.getKey().toLowerCase(Locale.ROOT).contains("password"))
                .map(Map.Entry::getValue);
        return Stream.concat(inUrl, inProperties)
                .reduce(message.replace(uri, "(the uri)"), (text, secret) -> text.replace(secret, "***"));
    }

    private Driver driver() {
        return Drivers.find(uri)
                .orElseThrow(
                        () -> new SkiffException(
                                ErrorCode.UNSUPPORTED,
                                "No JDBC driver takes the catalog's uri. Check it, and put the jar of "
                                        + dialect.artifact
                                        + " beside Skiff's: on the class path, or in your tool's list of libraries for this driver"));
    }
}
