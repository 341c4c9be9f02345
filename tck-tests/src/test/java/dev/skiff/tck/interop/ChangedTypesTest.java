package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.paimon.casting.CastExecutors;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeCasts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Skiff changes a column's type only where Paimon can read the old files, and no value suffers. */
class ChangedTypesTest extends SharedWarehouse {
    private static final String ALLOWS_NOT_NULL = " WITH ('alter-column-null-to-not-null.disabled' = 'false'";
    private static final List<String> TYPES = List.of(
            "BOOLEAN",
            "TINYINT",
            "SMALLINT",
            "INT",
            "BIGINT",
            "FLOAT",
            "DOUBLE",
            "DECIMAL(5, 2)",
            "DECIMAL(24, 3)",
            "CHAR(30)",
            "VARCHAR(30)",
            "STRING",
            "STRING NOT NULL",
            "BINARY(9)",
            "BYTES",
            "DATE",
            "TIME(0)",
            "TIME(3)",
            "TIMESTAMP(0)",
            "TIMESTAMP(6)",
            "TIMESTAMP_LTZ(3)");

    @Test
    void everyPairOfTypesIsAllowedIfPaimonHasItsCast() throws Exception {
        skiff.execute("CREATE TABLE types " + columns(TYPES));
        List<DataType> types = paimon.table("types").rowType().getFieldTypes();
        for (int from = 0; from < TYPES.size(); from++) {
            String source = TYPES.get(from);
            String table = "t" + from;
            skiff.execute(
                    "CREATE TABLE " + table
                            + columns(TYPES.stream().map(type -> source).toList()) + ALLOWS_NOT_NULL + ")",
                    "INSERT INTO " + table + " VALUES ("
                            + TYPES.stream().map(type -> sample(source, type)).collect(Collectors.joining(", ")) + ")");
            for (int to = 0; to < TYPES.size(); to++) {
                DataType old = types.get(from);
                DataType wanted = types.get(to);
                boolean hasCast = old.equalsIgnoreNullable(wanted)
                        || (DataTypeCasts.supportsCast(old, wanted, true)
                                && CastExecutors.resolve(old, wanted) != null);
                assertThat(refusal("ALTER TABLE " + table + " MODIFY c" + to + " " + TYPES.get(to)))
                        .as("%s to %s", old, wanted)
                        .matches(hasCast ? "|.*cannot hold.*" : ".*no cast.*");
            }
            assertThat(agreedRows(table).get(0)).doesNotContain("NULL");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                INT | TINYINT | 127 | 128
                BIGINT | INT | -2147483648 | -2147483649
                INT | DECIMAL(4, 2) | 99 | 100
                INT | VARCHAR(3) | 999 | -100
                BIGINT | DOUBLE | 9007199254740992 | 9007199254740993
                BIGINT | TIMESTAMP(3) | 1776072600 | 1776072600000
                DOUBLE | INT | 2147483647.9 | 2147483648
                DOUBLE | BIGINT | 1.5 | CAST('NaN' AS DOUBLE)
                DOUBLE | FLOAT | 0.1 | 1e60
                DOUBLE | DECIMAL(5, 1) | 1234.56 | CAST('Infinity' AS DOUBLE)
                DECIMAL(5, 2) | DECIMAL(4, 1) | 999.94 | 999.95
                BOOLEAN | VARCHAR(4) | TRUE | FALSE
                STRING | VARCHAR(2) | 'é😀' | 'abc'
                STRING | VARBINARY(2) | 'é' | 'éa'
                STRING | INT | '-7.9' | ' 7'
                STRING | INT | '+7' | '1e3'
                STRING | DECIMAL(3, 1) | '1e1' | '100'
                STRING | DECIMAL(3, 1) | '.55' | '1e-99999999'
                STRING | FLOAT | 'NaN' | '1e60'
                STRING | BOOLEAN | 'YES' | 'maybe'
                STRING | DATE | '2024-2-29' | '20240229'
                STRING | TIME(3) | '1:02' | '25:00:00'
                STRING | TIMESTAMP(3) | '2024-02-29 01:02:03.4567' | '2024-02-29T01:02:03'
                STRING | TIMESTAMP(3) | '-1' | '2024-02-30'
                STRING | TIMESTAMP(2) | '2024-02-29' | '1776072600'
                STRING | TIMESTAMP_LTZ(3) | '2024-02-29' | '1776072600'
                BYTES | STRING | X'c3a9' | X'ff'
                BYTES | VARCHAR(1) | X'c3a9' | X'6162'
                TIMESTAMP(3) | INT | TIMESTAMP '2038-01-01 00:00:00' | TIMESTAMP '2039-01-01 00:00:00'
                ARRAY<INT> | ARRAY<TINYINT> | ARRAY[1, NULL] | ARRAY[1, 300]
                ARRAY<INT> | ARRAY<INT NOT NULL> | ARRAY[1] | ARRAY[1, NULL]
                MAP<INT, ROW<a STRING>> | MAP<INT, ROW<a VARCHAR(1)>> | MAP[1, ROW('a')] | MAP[1, ROW('ab')]
                ROW<a INT, b INT> | ROW<a INT NOT NULL, b INT> | ROW(1, NULL) | ROW(NULL, 1)
                """)
    void oneValueThatWouldSufferRefusesTheChange(String from, String to, String fits, String suffers) throws Exception {
        skiff.execute(
                "CREATE TABLE t (good " + from + ", bad " + from + ")" + ALLOWS_NOT_NULL + ")",
                "INSERT INTO t VALUES (" + fits + ", " + fits + "), (NULL, " + suffers + ")");

        assertThat(refusal("ALTER TABLE t MODIFY bad " + to)).matches("The column 'bad.*(cannot hold|holds NULL).*");
        skiff.execute("ALTER TABLE t MODIFY good " + to);

        assertThat(agreedRows("t")).hasSize(2);
        assertThat(skiff.query("SELECT count(good) FROM t")).containsExactly("1");
    }

    @Test
    void aSecondChangeIsJudgedByWhatTheFilesHold() throws Exception {
        skiff.execute(
                "CREATE TABLE t (a INT, d DATE, n STRING, m STRING)" + ALLOWS_NOT_NULL + ")",
                "INSERT INTO t VALUES (5, DATE '2024-01-01', '1.500000', '1776072600000')",
                "ALTER TABLE t MODIFY (a STRING, d STRING, n DECIMAL(2, 1), m TIMESTAMP(3))");

        assertThat(refusal("ALTER TABLE t MODIFY a DATE")).contains("as INT");
        assertThat(refusal("ALTER TABLE t ALTER d SET NOT NULL")).contains("as DATE");
        assertThat(refusal("ALTER TABLE t MODIFY n VARCHAR(5)")).contains("'1.500000'");
        assertThat(refusal("ALTER TABLE t MODIFY m TIMESTAMP(6)")).contains("'1776072600000'");
    }

    @Test
    void valuesInTagsAndOldSnapshotsCountUntilTheyAreGone() throws Exception {
        String narrow = "ALTER TABLE t MODIFY a TINYINT";
        skiff.execute(
                "CREATE TABLE t (a INT)",
                "INSERT INTO t VALUES (300), (1)",
                "CALL sys.create_tag('default.t', 'wide')",
                "CALL sys.create_branch('default.t', 'kept', 'wide')",
                "DELETE FROM t WHERE a = 300");

        assertThat(refusal(narrow)).contains("the tag 'wide'");
        skiff.execute("CALL sys.delete_tag('default.t', 'wide')");
        String refusal = refusal(narrow);
        assertThat(refusal).contains("snapshot 1");
        skiff.execute(refusal.substring(refusal.indexOf("CALL")), narrow);

        assertThat(agreedRows("t")).containsExactly("1");
        assertThat(agreedRows("t$branch_kept")).containsExactly("1", "300");
    }

    @Test
    void aColumnBecomesNotNullOnceNoRowHasNull() throws Exception {
        String require = "ALTER TABLE t ALTER v SET NOT NULL";
        skiff.execute(
                "CREATE TABLE t (k INT PRIMARY KEY)" + ALLOWS_NOT_NULL
                        + ", 'bucket' = '1', 'metadata.stats-mode' = 'none')",
                "INSERT INTO t VALUES (1)",
                "ALTER TABLE t ADD v INT",
                "INSERT INTO t VALUES (2, NULL), (3, 3)");
        assertThat(refusal(require)).contains("holds NULL");
        skiff.execute("UPDATE t SET v = 1 WHERE k = 1");
        assertThat(refusal(require)).contains("holds NULL");

        skiff.execute("DELETE FROM t WHERE k = 2", require);
        paimon.write(paimon.table("t"), List.of(GenericRow.of(4, 4)));
        assertThat(agreedRows("t")).containsExactly("1 | 1", "3 | 3", "4 | 4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                DATE | 20000, -1, 2024-02, 2024-2-9 at noon
                TIME(0) | 5, 86399999, 7:5, 01:02:03.9996, 10:00:00+02:30, 10-1
                TIMESTAMP(0) | 1776072600, -1, 2024-02-30, 2024-01-31 24:00:00, 2024-1-1 1:2:3.9
                TIMESTAMP(3) | 1776072600001, -1
                TIMESTAMP(6) | 1776072600000001, -1001
                TIMESTAMP(9) | 1776072600000000001, -1
                """)
    void textThatPaimonRetypedHasItsValueAndFiltersFindIt(String type, String texts) throws Exception {
        skiff.execute(
                "CREATE TABLE model (c " + type + ")",
                "CREATE TABLE t (c STRING)",
                "INSERT INTO t VALUES ('" + texts.replace(", ", "'), ('") + "')");
        DataType wanted = paimon.table("model").rowType().getTypeAt(0);
        paimon.catalog()
                .alterTable(Identifier.create("default", "t"), SchemaChange.updateColumnType("c", wanted), false);

        assertThat(agreedRows("t")).hasSameSizeAs(texts.split(", "));
        assertFiltersFindEachRow();
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void filtersFindTheMillisecondsThatATimestampOfSecondsHolds(String format) throws Exception {
        skiff.execute("CREATE TABLE t (c TIMESTAMP(0)) WITH ('file.format' = '" + format + "')");
        paimon.write(paimon.table("t"), List.of(GenericRow.of(Timestamp.fromEpochMillis(1_776_072_600_500L))));

        assertThat(agreedRows("t")).hasSize(1);
        assertFiltersFindEachRow();
    }

    private void assertFiltersFindEachRow() throws Exception {
        List<Object> values = new ArrayList<>();
        try (Statement statement = skiff.connection().createStatement();
                ResultSet rows = statement.executeQuery("SELECT c FROM t")) {
            while (rows.next()) {
                boolean time = rows.getMetaData().getColumnType(1) == Types.TIME;
                values.add(time ? rows.getObject(1, LocalTime.class) : rows.getObject(1));
            }
        }
        for (Object value : values) {
            for (String condition : List.of("c = ?", "c >= ?", "c <= ?", "c IN (?, NULL)")) {
                try (PreparedStatement query =
                        skiff.connection().prepareStatement("SELECT c FROM t WHERE " + condition)) {
                    query.setObject(1, value);
                    assertThat(query.executeQuery().next())
                            .as("%s for %s", condition, value)
                            .isTrue();
                }
            }
        }
    }

    /** The error's message, or nothing if the statement succeeds. */
    private String refusal(String sql) {
        try {
            skiff.execute(sql);
            return "";
        } catch (SQLException e) {
            return e.getMessage();
        }
    }

    private static String columns(List<String> types) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> "c" + i + " " + types.get(i))
                .collect(Collectors.joining(", ", "(", ")"));
    }

    /** A value of the first type that suits the second, where there is one. */
    private static String sample(String type, String target) {
        String spelledAs = type.matches(".*(CHAR|STRING).*") ? target : type;
        if (type.matches("BINARY.*|BYTES")) {
            return "X'31'";
        }
        String text = spelledAs.startsWith("TIME(")
                ? "01:02:03"
                : spelledAs.startsWith("TIME") ? "2024-02-29 01:02:03" : spelledAs.equals("DATE") ? "2024-02-29" : "1";
        return "CAST('" + text + "' AS " + type.replace(" NOT NULL", "") + ")";
    }
}
