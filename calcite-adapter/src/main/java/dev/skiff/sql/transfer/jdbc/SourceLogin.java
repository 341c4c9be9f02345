package dev.skiff.sql.transfer.jdbc;

import dev.skiff.storage.catalog.jdbc.Drivers;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.Secrets;
import dev.skiff.storage.error.SkiffException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How to reach the source. It holds secrets, so it is no record, and it words every failure that a driver reports. */
final class SourceLogin {
    private static final Pattern KIND = Pattern.compile("jdbc:([\\w-]+):.*", Pattern.DOTALL);

    /** Also behind a driver that wraps others, as in {@code jdbc:p6spy:paimon:}. */
    private static final Pattern INTO_SKIFF = Pattern.compile("(?i)jdbc:([\\w-]+:)*?(paimon|calcite):");

    private static final Pattern PARAMETER = Pattern.compile("([^?&=]+)=([^&]*)&?");

    /** MySQL's and MariaDB's drivers would read a TINYINT(1) of 2 as true, and a YEAR as a day. */
    private static final List<String> MYSQL_GUESSES = List.of("tinyInt1isBit", "yearIsDateType");

    private final String kind;
    private final String url;
    private final Properties properties = new Properties();
    private final List<String> secrets = new ArrayList<>();

    /** @param account the user and the password, where they are given beside the URL */
    SourceLogin(String given, Map<String, String> account) {
        Matcher start = KIND.matcher(given);
        if (!start.matches()) {
            throw invalid("The first argument of read_jdbc must be a JDBC URL, such as 'jdbc:postgresql://host/shop'");
        }
        if (INTO_SKIFF.matcher(given).lookingAt()) {
            throw new SkiffException(
                    ErrorCode.ACCESS_DENIED,
                    "read_jdbc does not open Skiff or Calcite, whose URLs could claim rights that this connection lacks");
        }
        kind = start.group(1);
        secrets.addAll(Secrets.inJdbcUrl(given));
        url = kind.equals("postgresql") ? withSecretsMoved(given) : given;
        if (kind.equals("mysql") || kind.equals("mariadb")) {
            MYSQL_GUESSES.stream().filter(name -> !url.contains(name)).forEach(name -> properties.put(name, "false"));
        }
        properties.putAll(account);
        properties.stringPropertyNames().stream()
                .filter(Secrets::isSecret)
                .forEach(name -> secrets.add(properties.getProperty(name)));
        secrets.removeIf(String::isEmpty);
        secrets.sort(Comparator.comparingInt(String::length).reversed());
    }

    /** The word after {@code jdbc:}, which is all of the URL that is ever shown. */
    String kind() {
        return kind;
    }

    Connection connect() throws SQLException {
        Driver driver = Drivers.find(url)
                .orElseThrow(
                        () -> new SkiffException(
                                ErrorCode.UNSUPPORTED,
                                "No JDBC driver takes this jdbc:" + kind
                                        + ": URL. Check it, and put the driver's jar beside"
                                        + " Skiff's: on the class path, in your tool's list of libraries, or for the shell in SKIFF_CLASSPATH"));
        return driver.connect(url, properties);
    }

    /** The driver's exception is left out of the causes, since any part of it may repeat the password. */
    SkiffException failure(Throwable reported) {
        String state = reported instanceof SQLException sql ? String.valueOf(sql.getSQLState()) : "";
        ErrorCode code = state.startsWith("28")
                ? ErrorCode.ACCESS_DENIED
                : state.startsWith("42") ? ErrorCode.INVALID_ARGUMENT : ErrorCode.IO_ERROR;
        String said = reported instanceof SQLException ? String.valueOf(reported.getMessage()) : reported.toString();
        return new SkiffException(code, "read_jdbc: the " + kind + " source failed: " + withoutSecrets(said));
    }

    String withoutSecrets(String message) {
        String text = message.replace(url, "(the URL)");
        for (String secret : secrets) {
            text = text.replace(secret, "***");
        }
        return text;
    }

    /** PostgreSQL's driver writes its URL to the log, so the secrets go into the properties. */
    private String withSecretsMoved(String given) {
        int parameters = given.indexOf('?') < 0 ? given.length() : given.indexOf('?');
        String rest = given.substring(0, parameters)
                + PARAMETER.matcher(given.substring(parameters)).replaceAll(found -> {
                    if (!Secrets.isSecret(found.group(1))) {
                        return "$0";
                    }
                    properties.put(found.group(1), decoded(found.group(2)));
                    return "";
                });
        if (!Secrets.inJdbcUrl(rest).isEmpty()) {
            throw invalid(
                    "PostgreSQL's URL has no place for a password there: give read_jdbc user => '...' and its password by name");
        }
        return rest;
    }

    private static String decoded(String value) {
        try {
            return URLDecoder.decode(value, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw invalid(
                    "A password in PostgreSQL's URL must be percent-encoded; read_jdbc also takes it by name, as it is");
        }
    }

    private static SkiffException invalid(String message) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, message);
    }
}
