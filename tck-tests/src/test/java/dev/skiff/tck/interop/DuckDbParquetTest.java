package dev.skiff.tck.interop;

import static dev.skiff.tck.interop.DataFiles.assertSameRows;
import static dev.skiff.tck.interop.DataFiles.literal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DuckDbParquetTest {
    private static Connection duckDb;
    private static Path sample;
    private static RowType type;
    private static Batch rows;

    @TempDir
    Path folder;

    @BeforeAll
    static void makeSample(@TempDir Path shared) throws SQLException {
        duckDb = DataFiles.duckDb();
        sample = DataFiles.copy(duckDb, DataFiles.SAMPLE, shared.resolve("sample.parquet"), "");
        type = DataFiles.typeOf(sample);
        rows = DataFiles.read(sample, type, Map.of());
    }

    @AfterAll
    static void close() throws SQLException {
        duckDb.close();
    }

    @Test
    void readsTheValuesThatDuckDbDoes() throws SQLException {

        assertSameRows(DataFiles.text(rows), DataFiles.query(duckDb, "FROM " + literal(sample)));
    }

    @ParameterizedTest
    @CsvSource({"V1,zstd", "V1,gzip", "V1,lz4_raw", "V1,brotli", "V2,brotli", "V2,snappy", "V2,uncompressed"})
    void readsEachVersionAndCodec(String version, String codec) throws SQLException {
        String options = ", PARQUET_VERSION " + version + ", COMPRESSION " + codec + ", ROW_GROUP_SIZE 2048";
        Path file = DataFiles.copy(duckDb, "FROM " + literal(sample), folder.resolve("copy.parquet"), options);
        assertSameRows(DataFiles.read(file, type, Map.of()).rows(), rows.rows());
    }

    @ParameterizedTest
    @ValueSource(strings = {"zstd", "snappy", "lz4", "gzip", "none"})
    void duckDbReadsAndFiltersOurFiles(String codec) throws SQLException {
        Map<String, String> options =
                Map.of("parquet.page.row.count.limit", "256", "parquet.block.row.count.limit", "700");
        Path ours = DataFiles.write(folder.resolve("ours.parquet"), type, rows, codec, options);
        // DuckDB keeps only microseconds of an INT96, and shows the zone that Paimon gives a TIME.
        String select = "SELECT * EXCLUDE (nanos, clock), clock::TIME, epoch_ns(nanos) // 1000000000000 FROM ";
        for (String condition : List.of(
                "true",
                "id > 2990",
                "medium IS NULL AND id % 50 = 0",
                "huge < -1.1e24",
                "word > 'z' AND id < 99",
                "isnan(wide)")) {
            String where = " WHERE " + (condition.equals("true") && !codec.equals("zstd") ? "id % 40 = 0" : condition);
            assertSameRows(
                    DataFiles.query(duckDb, select + literal(ours) + where),
                    DataFiles.query(duckDb, select + literal(sample) + where));
        }
    }

    @Test
    void readsTypesThatPaimonDoesNotWrite() throws SQLException {
        Path file = DataFiles.copy(duckDb, """
                SELECT 255::UTINYINT a, 65535::USMALLINT b, x::UINTEGER c, y::UBIGINT d,
                       'f81d4fae-7dec-11d0-a765-00a0c91e6bf6'::UUID e, 'on'::ENUM('on', 'off') f, '{"a": 1}'::JSON g,
                       TIME '23:59:59.999999' h, TIMESTAMP_NS '1969-12-31 23:59:59.999999999' i
                FROM (VALUES (4294967295, 18446744073709551615), (1, 1)) t(x, y)
                """, folder.resolve("foreign.parquet"), "");
        RowType foreign = DataFiles.typeOf(file);
        assertThat(foreign.types())
                .hasToString("[SMALLINT, INT, BIGINT, DECIMAL(20, 0), STRING, STRING, STRING, TIME(6), TIMESTAMP(9)]");
        assertThat(DataFiles.text(DataFiles.read(file, foreign, Map.of())).get(0))
                .isEqualTo("255 | 65535 | 4294967295 | 18446744073709551615 | f81d4fae-7dec-11d0-a765-00a0c91e6bf6 | on"
                        + " | {\"a\": 1} | 23:59:59.999999 | 1969-12-31 23:59:59.999999999");
        try (DataFileReader reader = DataFiles.open(file, Map.of())) {
            Predicate.Operator greater = Predicate.Operator.GREATER;
            assertThat(reader.candidateRows(new Predicate.Comparison(foreign.field(2), greater, 4294967294L)))
                    .isNotEmpty();
            assertThat(reader.candidateRows(new Predicate.Comparison(foreign.field(2), greater, 4294967295L)))
                    .isEmpty();
            assertThat(reader.candidateRows(
                            new Predicate.Comparison(foreign.field(3), greater, new BigDecimal("1e19").setScale(0))))
                    .isNotEmpty();
        }
    }
}
