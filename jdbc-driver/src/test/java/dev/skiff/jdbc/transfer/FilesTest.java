package dev.skiff.jdbc.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.EveryType;
import dev.skiff.tck.Skiff;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** COPY, read_csv and read_parquet. */
class FilesTest {
    private static final List<String> PEOPLE =
            List.of("1 | Zoë, A | 2026-04-13 | true | 1234.5", "2 | NULL | 2026-12-25 | false | NULL");

    @TempDir
    private Path folder;

    private Skiff skiff;

    @BeforeEach
    void createTable() throws SQLException {
        skiff = Skiff.open(folder.resolve("warehouse"), "fileAccess=true");
        skiff.execute(
                "CREATE TABLE people (id INT NOT NULL, name STRING, born DATE, member BOOLEAN, owed DECIMAL(8, 2))");
    }

    @AfterEach
    void close() throws SQLException {
        skiff.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name,born,member,owed\n1,\"Zoë, A\",2026-04-13,true,1234.50\n2,,2026-12-25,false,\n",
                "\uFEFFid,name,born,member,owed\r\n1,\"Zoë, A\",2026-04-13,TRUE,1234.50\r\n2,,2026-12-25,FALSE,",
                "id;name;born;member;owed\n1;Zoë, A;13.04.2026;yes;1234.50\n2;;25.12.2026;no;\n",
                "id\tname\tborn\tmember\towed\n1\tZoë, A\t13/04/2026\tYes\t1,234.50\n2\t\t25/12/2026\tNo\t\n",
                "Members,,,,\nAs of,today,,,\n\nid,name,born,member,owed\n\n1,\"Zoë, A\",4/13/2026,true,1234.50\n,,,,\n2,,12/25/2026,false,\n\n",
                "id, name, born, member, owed\n1, \"Zoë, A\", 2026-04-13, true, 1234.50\n2, , 2026-12-25, false, \n",
                "sep=;\n ID ; Name;BORN;member;owed;\n1;Zoë, A;13 Apr 2026;true; 1234.50 ;\n2;;\"Dec 25, 2026\";false;;\n"
            })
    void aFileAsPeopleSaveItGivesTheCleanFilesRows(String csv) throws Exception {
        Path file = Files.writeString(folder.resolve("people.csv"), csv);
        assertThat(skiff.execute("COPY people FROM '" + file + "'")).isEqualTo(2);
        assertThat(skiff.query("SELECT * FROM people")).isEqualTo(PEOPLE);
        assertThat(skiff.query("SELECT id, name, born, member, owed FROM read_csv('" + file + "')"))
                .isEqualTo(PEOPLE);
    }

    @Test
    void columnsMayComeInAnyOrderAndSomeNotAtAll() throws Exception {
        load("name,id\n\"two\nlines\",1\n\"\",2\n", "");
        assertThat(skiff.query("SELECT id, name, born FROM people"))
                .containsExactly("1 | two\\nlines | NULL", "2 | '' | NULL");
    }

    @Test
    void whatIsAmbiguousNamesItsPlaceAndTheOptionThatSettlesIt() throws Exception {
        assertRefused("id,born\n1,2026-01-01\n2,03/04/2026\n", "line 3", "born", "03/04/2026", "date-format");
        assertRefused("id;owed\n1;1,5\n", "line 2", "owed", "1,5", "decimal-separator");
        assertRefused("id,owed\n1,1,5\n", "line 2", "column 3");
        assertRefused("a,b,c,d,e\n1,x,,,\n", "line 1", "header");
        load("id;born;owed\n1;03/04/2026;1.234,5\n", "WITH ('date-format' = 'dd/MM/yyyy', 'decimal-separator' = ',')");
        assertThat(skiff.query("SELECT born, owed FROM people")).containsExactly("2026-04-03 | 1234.5");
    }

    @Test
    void theEncodingIsAnOptionAndNeverAGuess() throws Exception {
        Path file =
                Files.writeString(folder.resolve("latin.csv"), "id,name\n1,Ann\n2,Zoë\n", StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> skiff.execute("COPY people FROM '" + file + "'"))
                .hasMessageContainingAll("latin.csv", "line 3", "column 2", "encoding");
        skiff.execute("COPY people FROM '" + file + "' WITH ('encoding' = 'windows-1252')");
        assertThat(skiff.query("SELECT name FROM people")).containsExactly("Ann", "Zoë");
    }

    @Test
    void aBadRowIsNamedAndNothingIsLoaded() throws Exception {
        assertRefused("id,name\n1,a\ntwelve,b\n", "in.csv", "line 3", "id", "twelve");
        assertRefused("id,name\n1,a\n1.5,b\n", "line 3", "whole number");
        assertRefused("id,name\n1,a\n,b\n", "line 3", "id", "NOT NULL");
        assertRefused("id,name\n1,a\n2\n", "line 3", "name");
        assertRefused("id,nmae\n1,a\n", "nmae");
        assertRefused("id,name\n1,\"open\n2,b\n", "line 2", "never closed");
        assertRefused("id,name\n1,\"open\n" + "2,b\n".repeat(1_200_000), "line 2", "max-record-size");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "arrow"})
    void aBadValueInATypedFileIsNamedWithItsRow(String extension) throws Exception {
        String file = folder.resolve("typed." + extension).toString();
        String export =
                "COPY (SELECT CASE WHEN n = 5000 THEN %s ELSE n END AS id FROM UNNEST(SEQUENCE(1, 6000)) AS r(n)) TO '"
                        + file + "'";

        skiff.execute(export.formatted("3000000000"));
        assertThatThrownBy(() -> skiff.execute("COPY people FROM '" + file + "'"))
                .hasMessageContainingAll(file + ", row 5000, column 'id'", "3000000000");
        skiff.execute(export.formatted("NULL"));
        assertThatThrownBy(() -> skiff.execute("COPY people FROM '" + file + "'"))
                .hasMessageContainingAll(file + ", row 5000, column 'id'", "NOT NULL");
        assertThat(skiff.query("SELECT * FROM people")).isEmpty();
    }

    @Test
    void theFirstFaultOfALongFileIsTheOneNamed() throws Exception {
        assertRefused("id\n" + "1\n".repeat(5000) + "x\n" + "1\n".repeat(5000) + "\"open", "line 5002", "'x'");
    }

    @Test
    void inferenceSeesALateValueThatNeedsAWiderType() throws Exception {
        Path file = Files.writeString(
                folder.resolve("late.csv"),
                "n,zero,day,moment\n" + "1,1,2026-01-02,2026-01-02 03:04:05\n".repeat(5000)
                        + "-0.125,01,2026-01-02 03:04,2026-01-02 03:04:05.123456789\n");

        assertThat(skiff.query("SELECT * FROM read_csv('" + file + "') WHERE n < 0"))
                .containsExactly("-0.125 | 01 | 2026-01-02 03:04:00 | 2026-01-02 03:04:05.123456789");
    }

    @Test
    void doublesLoadAsJavaReadsThem() throws Exception {
        Random random = new Random(1);
        List<String> texts = Stream.concat(
                        Stream.of("-0.0", "5.", "1e-3", "0.30000000000000004"),
                        Stream.generate(() -> BigDecimal.valueOf(
                                                random.nextLong() >> random.nextInt(64), random.nextInt(16))
                                        .toPlainString())
                                .limit(2000))
                .toList();
        Path file = Files.writeString(folder.resolve("doubles.csv"), "d\n" + String.join("\n", texts));
        skiff.execute("CREATE TABLE doubles (d DOUBLE)", "COPY doubles FROM '" + file + "'");

        try (Statement statement = skiff.connection().createStatement();
                ResultSet rows = statement.executeQuery("SELECT d FROM doubles")) {
            for (String text : texts) {
                assertThat(rows.next()).isTrue();
                assertThat(rows.getObject(1)).isEqualTo(Double.valueOf(text));
            }
        }
    }

    @Test
    void inferenceKeepsEveryValueAsItIs() throws Exception {
        Path file = Files.writeString(
                folder.resolve("codes.csv"),
                "zip,big,huge,mixed,code\n" + "10,1,1,1,1E3\n".repeat(5000) + "007,123456789012345678901234567890,"
                        + "9".repeat(40) + ",2.50,2E5\n");
        skiff.execute("CREATE TABLE codes AS SELECT * FROM read_csv('" + file + "')");
        assertThat(skiff.query("SELECT * FROM codes WHERE mixed > 2"))
                .containsExactly("007 | 123456789012345678901234567890 | " + "9".repeat(40) + " | 2.5 | 2E5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "tsv", "csv.gz", "jsonl", "parquet", "arrow", "arrows"})
    void everyTypeComesBackFromEachFormat(String extension) throws Exception {
        EveryType.create(skiff);
        Path file = folder.resolve("all." + extension);
        assertThat(skiff.execute("COPY every_type TO '" + file + "'")).isEqualTo(6);
        skiff.execute("COPY copied FROM '" + file + "'");
        assertThat(skiff.query("SELECT *, s IS NULL FROM copied"))
                .hasSize(6)
                .containsExactlyInAnyOrderElementsOf(skiff.query("SELECT *, s IS NULL FROM every_type"));
    }

    @Test
    void jsonAsPythonWritesItMayHaveNan() throws Exception {
        Path file = Files.writeString(folder.resolve("nan.jsonl"), "{\"d\": NaN, \"a\": [-Infinity, 1.5]}\n");

        skiff.execute("CREATE TABLE odd (d DOUBLE, a ARRAY<DOUBLE>)", "COPY odd FROM '" + file + "'");

        assertThat(skiff.query("SELECT d, a[1], a[2] FROM odd")).containsExactly("NaN | -Infinity | 1.5");
    }

    @Test
    void aFolderOrAFalseArchiveIsCalledWhatItIs() throws Exception {
        Path file = Files.writeString(folder.resolve("plain.csv.gz"), "id\n1\n");

        assertThatThrownBy(() -> skiff.execute("COPY people FROM '" + folder + "'"))
                .hasMessageContainingAll("folder", "glob");
        assertThatThrownBy(() -> skiff.execute("COPY people FROM '" + file + "'"))
                .hasMessageContainingAll("plain.csv.gz", "not gzip");
    }

    @Test
    void aGlobIsOneCommit() throws Exception {
        Files.writeString(folder.resolve("part-1.jsonl"), "{\"id\": 1, \"NAME\": \"a\"}\n");
        Files.writeString(folder.resolve("part-2.jsonl"), "[{\"id\": 2, \"born\": null},\n {\"id\": 3}]");
        assertThat(skiff.execute("COPY people FROM '" + folder + "/part-*.jsonl'"))
                .isEqualTo(3);
        assertThat(skiff.query("SELECT COUNT(*) FROM people$snapshots")).containsExactly("1");
    }

    @Test
    void aFailedExportLeavesTheOldFileAndNothingElse() throws Exception {
        Path file =
                Files.writeString(Files.createDirectory(folder.resolve("out")).resolve("kept.csv"), "old");
        skiff.execute("INSERT INTO people (id) VALUES (1), (0)");
        assertThatThrownBy(() -> skiff.execute("COPY (SELECT 1 / id FROM people) TO '" + file + "'"))
                .hasMessageContaining("zero");
        assertThat(file).hasContent("old");
        assertThat(file.getParent().toFile().list()).containsExactly("kept.csv");
    }

    @Test
    void aSpreadsheetRunsNoTextAsAFormula() throws Exception {
        Path file = folder.resolve("sheet.csv");
        skiff.execute("COPY (SELECT -1 AS id, '=1+1' AS name UNION ALL SELECT 2, '''@x') TO '" + file
                + "' WITH ('spreadsheet' = 'true')");
        assertThat(Files.readString(file)).isEqualTo("\uFEFFid,name\r\n-1,'=1+1\r\n2,''@x\r\n");
        skiff.execute("COPY people FROM '" + file + "' WITH ('spreadsheet' = 'true')");
        assertThat(skiff.query("SELECT name FROM people")).containsExactly("=1+1", "'@x");
    }

    @Test
    void filesAreOutOfReachWithoutTheProperty() throws Exception {
        Path file = Files.writeString(folder.resolve("private.csv"), "id\n1\n");
        try (Skiff plain = Skiff.open(folder.resolve("warehouse"))) {
            for (String sql : List.of(
                    "COPY people FROM '%s'",
                    "COPY people TO '%s'",
                    "SELECT * FROM read_csv('%s')",
                    "SELECT * FROM read_parquet('%s')",
                    "SET fileAccess = true")) {
                assertThatThrownBy(() -> plain.execute(sql.formatted(file))).hasMessageContaining("fileAccess");
            }
        }
        assertThat(file).hasContent("id\n1\n");
    }

    private void load(String csv, String options) throws Exception {
        skiff.execute("COPY people FROM '" + Files.writeString(folder.resolve("in.csv"), csv) + "' " + options);
    }

    private void assertRefused(String csv, String... named) throws SQLException {
        assertThatThrownBy(() -> load(csv, "")).isInstanceOf(SQLException.class).hasMessageContainingAll(named);
        assertThat(skiff.query("SELECT * FROM people")).isEmpty();
    }
}
