package dev.skiff.tck.sql;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Runs a file of SQLite's sqllogictest corpus: every record that is not marked as being for one other database only. */
final class LogicTestFile {
    /** A record that failed; the kind is an SQLSTATE, or "rows" for another answer. */
    record Miss(String kind, String sql, String detail) {}

    private final Connection connection;
    private final int stride;
    private final List<Miss> misses = new ArrayList<>();
    private int seen;
    private int queries;

    /** Runs every statement, but only one in {@code stride} of the queries. */
    LogicTestFile(Connection connection, int stride) {
        this.connection = connection;
        this.stride = stride;
    }

    int queries() {
        return queries;
    }

    List<Miss> misses() {
        return misses;
    }

    void run(String name) throws IOException, SQLException {
        try (BufferedReader reader = new BufferedReader(new InputStreamReader(
                Objects.requireNonNull(LogicTestFile.class.getResourceAsStream("/test/" + name + ".test"), name),
                StandardCharsets.UTF_8))) {
            List<String> record = new ArrayList<>();
            for (String line : (Iterable<String>) Stream.concat(reader.lines(), Stream.of(""))::iterator) {
                if (line.isBlank()) {
                    run(record);
                    record.clear();
                } else if (!line.startsWith("#") && !line.startsWith("skipif ") && !line.startsWith("hash-threshold")) {
                    record.add(line);
                }
            }
        }
        connection.setAutoCommit(true);
    }

    private void run(List<String> record) throws SQLException {
        String[] head = record.isEmpty() ? new String[] {""} : record.get(0).split(" ", -1);
        int end = record.contains("----") ? record.indexOf("----") : record.size();
        if (head[0].equals("statement")) {
            statement(String.join("\n", record.subList(1, end)), head[1].equals("ok"));
        } else if (head[0].equals("query") && seen++ % stride == 0) {
            queries++;
            query(
                    String.join("\n", record.subList(1, end)),
                    head[1],
                    head[2],
                    record.subList(Math.min(end + 1, record.size()), record.size()));
        }
    }

    /** Paimon has no such indexes. A run of inserts is one transaction, and not a commit for each row. */
    private void statement(String sql, boolean succeeds) throws SQLException {
        if (sql.matches("(?s)(CREATE (UNIQUE )?|DROP )INDEX .*")) {
            return;
        }
        connection.setAutoCommit(!sql.startsWith("INSERT"));
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
            if (!succeeds) {
                misses.add(new Miss("rows", sql, "should have failed"));
            }
        } catch (SQLException e) {
            if (succeeds) {
                misses.add(new Miss(e.getSQLState(), sql, e.getMessage()));
            }
        }
    }

    private void query(String sql, String types, String order, List<String> expected) throws SQLException {
        connection.setAutoCommit(true);
        List<String[]> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                String[] row = new String[result.getMetaData().getColumnCount()];
                for (int i = 0; i < row.length; i++) {
                    row[i] = text(result.getObject(i + 1), types.charAt(Math.min(i, types.length() - 1)));
                }
                rows.add(row);
            }
        } catch (SQLException e) {
            misses.add(new Miss(e.getSQLState(), sql, e.getMessage()));
            return;
        }
        if (order.equals("rowsort")) {
            rows.sort(Arrays::compare);
        }
        Stream<String> all = rows.stream().flatMap(Arrays::stream);
        List<String> values = (order.equals("valuesort") ? all.sorted() : all).toList();
        boolean hashed = expected.size() == 1 && expected.get(0).contains(" values hashing to ");
        if (!expected.equals(hashed ? List.of(values.size() + " values hashing to " + md5(values)) : values)) {
            misses.add(new Miss(
                    "rows", sql, values.subList(0, Math.min(values.size(), 12)) + " instead of " + expected));
        }
    }

    /** As SQLite's runner prints a value in a column of integers, reals or text. */
    private static String text(Object value, char type) {
        if (value == null) {
            return "NULL";
        }
        Object plain = value instanceof Boolean truth ? Integer.valueOf(truth ? 1 : 0) : value;
        if (type == 'T') {
            return plain.toString().isEmpty() ? "(empty)" : plain.toString().replaceAll("[^ -~]", "@");
        }
        Number number = plain instanceof Number given ? given : Integer.valueOf(0);
        return type == 'I'
                ? String.valueOf(number.longValue())
                : new BigDecimal(number.doubleValue())
                        .setScale(3, RoundingMode.HALF_EVEN)
                        .toPlainString();
    }

    private static String md5(List<String> values) {
        try {
            MessageDigest digest = MessageDigest.getInstance("MD5");
            values.forEach(value -> digest.update((value + "\n").getBytes(StandardCharsets.UTF_8)));
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
