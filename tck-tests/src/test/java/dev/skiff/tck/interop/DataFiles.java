package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileFormat;
import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.parquet.ParquetFormat;
import dev.skiff.storage.format.parquet.read.ParquetReader;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import dev.skiff.tck.RowText;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;

/** Single data files, outside any table, through Skiff's formats and through DuckDB. */
final class DataFiles {
    /** Rows of every type that Paimon has, with NULLs, repeats, and stretches of distinct values. */
    static final String SAMPLE = """
            SELECT i AS id,
                   CASE WHEN i % 7 <> 0 THEN h % 2 = 0 END AS flag,
                   CASE WHEN i % 5 <> 0 THEN (h % 128)::TINYINT END AS tiny,
                   (h % 30000)::SMALLINT AS small,
                   CASE WHEN i NOT BETWEEN 700 AND 1400 THEN (h % 2000000000)::INT END AS medium,
                   CASE i WHEN 3 THEN 9223372036854775807 WHEN 4 THEN -9223372036854775807 - 1 ELSE h END AS big,
                   ((h % 1000) / 8)::FLOAT AS narrow,
                   CASE WHEN i = 9 THEN 'NaN'::DOUBLE ELSE h / 1e9 END AS wide,
                   ((h % 99999) * 0.01)::DECIMAL(5, 2) AS cents,
                   CASE WHEN i % 11 <> 0 THEN ((h % 1000000000000) * 0.0001)::DECIMAL(18, 4) END AS amount,
                   (h::DECIMAL(24, 0) * 123456.789)::DECIMAL(38, 10) AS huge,
                   CASE WHEN i % 13 <> 0 THEN ['', 'é', '漢字😀', 'plain'][1 + i % 4] END AS word,
                   'https://example.org/' || repeat('x', i % 60) || CASE WHEN i < 500 THEN 0 ELSE h END AS link,
                   unhex(md5(i::VARCHAR)[:2 * (i % 9)]) AS raw,
                   DATE '1970-01-01' + (h % 500000)::INT AS birthday,
                   TIME '00:00:00' + to_milliseconds(abs(h % 86400000)) AS clock,
                   epoch_ms(h % 2000000000000)::TIMESTAMP_MS AS millis,
                   CASE WHEN i % 3 <> 0 THEN make_timestamp(h % 2000000000000000) END AS micros,
                   make_timestamp(h % 2000000000000000)::TIMESTAMPTZ AS instant,
                   make_timestamp_ns(h % 2000000000000000000) AS nanos,
                   CASE WHEN i % 6 <> 0 THEN [i, NULL, h][:i % 4] END AS numbers,
                   CASE WHEN i % 9 <> 0 THEN [['a', NULL], NULL, [], [i::VARCHAR]][:i % 5] END AS matrix,
                   CASE i % 4 WHEN 0 THEN MAP {'k': i, 'n': NULL} WHEN 1 THEN MAP {} END AS attributes,
                   MAP {i: [{'at': i % 2 = 0, 'tags': ['x'][:i % 2]}, NULL]} AS deep,
                   CASE WHEN i % 8 <> 0 THEN {'a': nullif(i % 3, 0), 'b': CASE WHEN i % 2 = 0 THEN {'c': 'z' || i} END} END AS pair
            FROM (SELECT range AS i, (hash(range)::HUGEINT - 9223372036854775808)::BIGINT AS h FROM range(3000))
            """;

    private static final FileIo IO = new LocalFileIo();
    private static final TaskContext CONTEXT = TaskContext.standalone();
    private static final int BATCH_ROWS = 333;

    private DataFiles() {}

    static Connection duckDb() throws SQLException {
        Properties offline = new Properties();
        offline.setProperty("autoinstall_known_extensions", "false");
        return DriverManager.getConnection("jdbc:duckdb:", offline);
    }

    static Path copy(Connection duckDb, String query, Path file, String options) throws SQLException {
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("SET TimeZone = 'UTC'");
            statement.execute("COPY (" + query + ") TO " + literal(file) + " (FORMAT parquet" + options + ")");
        }
        return file;
    }

    static String literal(Path file) {
        return "'" + file.toString().replace("'", "''") + "'";
    }

    static List<String> query(Connection duckDb, String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                rows.add(RowText.ofCurrentRow(result));
            }
        }
        return rows;
    }

    static RowType typeOf(Path parquet) {
        try (ParquetReader reader = ParquetFormat.openExternal(
                IO, Location.of(parquet), parquet.toFile().length(), CONTEXT)) {
            return reader.rowType();
        }
    }

    static DataFileReader open(Path file, Map<String, String> options) {
        return FileFormats.ofFile(file.toString(), options)
                .open(IO, Location.of(file), file.toFile().length(), CONTEXT);
    }

    /** All the rows. It also reads a few of them by themselves, which must give the same. */
    static Batch read(Path file, RowType type, Map<String, String> options) {
        try (DataFileReader reader = open(file, options)) {
            int size = (int) reader.rowCount();
            List<ColumnReader> columns = reader.columns(type.fields(), List.of(new RowRange(0, size)));
            List<Batch> parts = new ArrayList<>();
            for (int first = 0; first < size; first += BATCH_ROWS) {
                int from = first;
                int count = Math.min(BATCH_ROWS, size - first);
                parts.add(new Batch(
                        columns.stream().map(column -> column.read(from, count)).toList(), count));
            }
            Batch all = Batch.concat(type.types(), parts);
            int[] some = IntStream.range(0, size)
                    .filter(row -> row % 900 > 600 && row % 7 < 2)
                    .toArray();
            List<Vector> selected = reader.columns(type.fields(), List.of(new RowRange(0, size))).stream()
                    .map(column -> column.read(0, some, some.length))
                    .toList();
            assertThat(new Batch(selected, some.length).rows())
                    .containsExactlyElementsOf(all.gather(some, some.length).rows());
            return all;
        }
    }

    static Path write(Path file, RowType type, Batch rows, String codec, Map<String, String> options) {
        try (DataFileWriter writer = FileFormats.ofFile(file.toString(), options)
                .create(IO, Location.of(file), type, new FileFormat.Compression(codec, 1), CONTEXT)) {
            writer.write(rows);
            writer.finish();
        }
        return file;
    }

    static List<String> text(Batch rows) {
        return rows.rows().stream()
                .map(row -> RowText.of(plain(row, rows.types())))
                .toList();
    }

    /** Compares row by row, so that a failure shows one row and not thousands. */
    static <T> void assertSameRows(List<T> actual, List<T> expected) {
        for (int row = 0; row < Math.min(actual.size(), expected.size()); row++) {
            assertThat(actual.get(row)).as("row %d", row).isEqualTo(expected.get(row));
        }
        assertThat(actual.size()).isEqualTo(expected.size()).isPositive();
    }

    private static List<Object> plain(List<?> values, List<DataType> types) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> plain(values.get(i), types.get(i)))
                .toList();
    }

    private static Object plain(Object value, DataType type) {
        if (value instanceof List<?> fields && type instanceof RowType row) {
            return new RowText.Fields(plain(fields, row.types()));
        }
        if (value instanceof List<?> elements) {
            return elements.stream()
                    .map(element -> plain(element, ((ArrayType) type).element()))
                    .toList();
        }
        if (value instanceof Map<?, ?> pairs && type instanceof MapType map) {
            Map<Object, Object> converted = new HashMap<>();
            pairs.forEach((key, entry) -> converted.put(key, plain(entry, map.value())));
            return converted;
        }
        return value;
    }
}
