package dev.skiff.shell;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * A table's files by bucket, as its system tables show them.
 *
 * @param keyOrder the order of keys in the text form of {@code $files}
 */
record TableLayout(String name, Kind kind, List<Bucket> buckets, Comparator<String> keyOrder) {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(E-?\\d+)?");

    enum Kind {
        APPEND,
        MERGE_ON_READ,
        /** Deletion vectors or first-row: writers do the merging, and reads skip level 0. */
        MERGE_ON_WRITE
    }

    record DataFile(int level, long records, long bytes, String minKey, String maxKey, boolean mayHaveDeletes) {}

    record Bucket(String name, List<DataFile> files) {
        long records() {
            return files.stream().mapToLong(DataFile::records).sum();
        }
    }

    /** Reads the table that SQL would find under the given name. */
    static TableLayout read(Connection connection, String nameInSql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            ResultSetMetaData columns = statement
                    .executeQuery("SELECT * FROM " + nameInSql + " LIMIT 0")
                    .getMetaData();
            String database = columns.getSchemaName(1);
            String table = columns.getTableName(1);
            if (table.isEmpty() || table.matches(".*\\$(?!branch_).*")) {
                throw new SQLException(nameInSql + " is not a table with files");
            }
            // Backticks quote a name in every dialect.
            String systemTable = statement.enquoteIdentifier(database, true) + ".`" + table.replace("`", "``") + "$";
            List<Boolean> numericKeys = numericKeys(connection, statement, systemTable, columns);
            ResultSet onWrite = statement.executeQuery(
                    "SELECT 1 FROM " + systemTable + "options` "
                            + "WHERE (`key`, LOWER(`value`)) IN (('deletion-vectors.enabled', 'true'), ('merge-engine', 'first-row'))");
            Kind kind = numericKeys.isEmpty() ? Kind.APPEND : onWrite.next() ? Kind.MERGE_ON_WRITE : Kind.MERGE_ON_READ;
            return new TableLayout(
                    database + "." + table,
                    kind,
                    buckets(statement, systemTable),
                    (left, right) -> compareKeys(left, right, numericKeys));
        }
    }

    /** The greatest number of files that one key may be in; reading needs no merge if that is 1 and nothing is deleted. */
    int depth(Bucket bucket) {
        Map<String, int[]> startsAndEnds = new TreeMap<>(keyOrder);
        for (DataFile file : bucket.files()) {
            startsAndEnds.computeIfAbsent(file.minKey(), key -> new int[2])[0]++;
            startsAndEnds.computeIfAbsent(file.maxKey(), key -> new int[2])[1]++;
        }
        int open = 0;
        int deepest = 0;
        for (int[] counts : startsAndEnds.values()) {
            deepest = Math.max(deepest, open + counts[0]);
            open += counts[0] - counts[1];
        }
        return deepest;
    }

    boolean mustMerge(Bucket bucket) {
        return kind == Kind.MERGE_ON_READ
                && (depth(bucket) > 1 || bucket.files().stream().anyMatch(DataFile::mayHaveDeletes));
    }

    /** For each column of the stored key, which lacks the partition columns, whether its text is a number. */
    private static List<Boolean> numericKeys(
            Connection connection, Statement statement, String systemTable, ResultSetMetaData columns)
            throws SQLException {
        ResultSet schema = statement.executeQuery(
                "SELECT partition_keys FROM " + systemTable + "schemas` ORDER BY schema_id DESC LIMIT 1");
        String partitionKeys = schema.next() ? schema.getString(1) : "";
        Map<Integer, Boolean> numeric = new TreeMap<>();
        try (ResultSet keys =
                connection.getMetaData().getPrimaryKeys(null, columns.getSchemaName(1), columns.getTableName(1))) {
            while (keys.next()) {
                String key = keys.getString("COLUMN_NAME");
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    if (columns.getColumnName(i).equals(key) && !partitionKeys.contains('"' + key + '"')) {
                        numeric.put(keys.getInt("KEY_SEQ"), !columns.isCaseSensitive(i));
                    }
                }
            }
        }
        return List.copyOf(numeric.values());
    }

    private static List<Bucket> buckets(Statement statement, String systemTable) throws SQLException {
        ResultSet file = statement.executeQuery(
                "SELECT `partition`, bucket, level, record_count, file_size_in_bytes, COALESCE(min_key, '[]'), COALESCE(max_key, '[]'), "
                        + "COALESCE(deleteRowCount, 1) > 0 FROM " + systemTable
                        + "files` ORDER BY 1, 2, 3, max_sequence_number DESC");
        Map<String, Bucket> buckets = new LinkedHashMap<>();
        while (file.next()) {
            String partition = file.getString(1);
            String name = (partition == null || partition.equals("{}") ? "" : "partition " + partition + ", ")
                    + "bucket " + file.getInt(2);
            buckets.computeIfAbsent(name, absent -> new Bucket(name, new ArrayList<>()))
                    .files()
                    .add(new DataFile(
                            file.getInt(3),
                            file.getLong(4),
                            file.getLong(5),
                            file.getString(6),
                            file.getString(7),
                            file.getBoolean(8)));
        }
        return List.copyOf(buckets.values());
    }

    private static int compareKeys(String left, String right, List<Boolean> numeric) {
        String[] lefts = left.substring(1, left.length() - 1).split(", ", numeric.size());
        String[] rights = right.substring(1, right.length() - 1).split(", ", numeric.size());
        int order = 0;
        for (int i = 0; order == 0 && i < Math.min(numeric.size(), Math.min(lefts.length, rights.length)); i++) {
            order = numeric.get(i) && isNumber(lefts[i]) && isNumber(rights[i])
                    ? new BigDecimal(lefts[i]).compareTo(new BigDecimal(rights[i]))
                    : Arrays.compareUnsigned(
                            lefts[i].getBytes(StandardCharsets.UTF_8), rights[i].getBytes(StandardCharsets.UTF_8));
        }
        return order;
    }

    private static boolean isNumber(String text) {
        return NUMBER.matcher(text).matches();
    }
}
