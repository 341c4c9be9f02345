package dev.skiff.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The shell as a script uses it: in a JVM of its own, with no terminal. */
class ShellTest {
    @TempDir
    private Path folder;

    @Test
    void eachFormatKeepsEveryValueAndOnlyResultsGoToStandardOutput() throws Exception {
        String query = "SELECT 1.50 AS n, '湖,|' || CHR(27) AS s, '' AS e, NULL AS x, ARRAY[1] AS a;\n";
        JavaProcess run = Skiff.shell(
                query + ".format csv\n" + query + ".format json\n" + query + ".format markdown\n" + query,
                folder.toString());
        assertThat(run).isEqualTo(new JavaProcess(0, """
                ┌──────┬────────────┬───┬──────┬─────┐
                │    n │ s          │ e │ x    │ a   │
                ├──────┼────────────┼───┼──────┼─────┤
                │ 1.50 │ 湖,|\\u001b │   │ NULL │ [1] │
                └──────┴────────────┴───┴──────┴─────┘
                n,s,e,x,a
                1.50,"湖,|\033","",,[1]
                [
                {"n":1.50,"s":"湖,|\\u001B","e":"","x":null,"a":[1]}
                ]
                | n | s | e | x | a |
                | ---: | --- | --- | --- | --- |
                | 1.50 | 湖,\\|\\u001b |  | NULL | \\[1] |
                """, ""));
    }

    @Test
    void theFirstErrorEndsAScriptAndPointsAtItsPlace() throws Exception {
        Path script = Files.writeString(
                folder.resolve("load.sql"),
                "\uFEFFCREATE TABLE t (n INT);\r\n-- a comment; here\r\nSELECT n\r\nFROM t WHERE m > 1;\r\nDROP TABLE t;");
        JavaProcess run =
                Skiff.shell("", folder.toString(), "--format", "csv", "-e", "SELECT ';' AS a", "-f", script.toString());
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).isEqualTo("a\n;\n");
        assertThat(run.err()).contains("load.sql:3", "\n  FROM t WHERE m > 1\n               ^");
        assertThat(folder.resolve("default.db/t")).exists();
    }

    @Test
    void aDefinitionThatIsWrittenToAFileCanBeReadAgain() throws Exception {
        Path definition = folder.resolve("my table.sql");
        JavaProcess run = Skiff.shell("""
                CREATE TABLE t (exit INT PRIMARY KEY, `a b` STRING DEFAULT 'it''s' COMMENT 'one\ttwo') WITH ('bucket' = '2');
                .output '%1$s'
                show create table t;
                .output
                DROP TABLE t;
                .read %1$s
                .schema t
                .format vertical
                SELECT 1 AS
                exit
                , 'a' || CHR(10) || 'b' AS longer, NULL AS 湖;
                EXIT
                SELECT 2;
                """.formatted(definition), folder.toString());
        assertThat(Files.readString(definition)).startsWith("CREATE TABLE").contains("one\ttwo");
        assertThat(run).isEqualTo(new JavaProcess(0, Files.readString(definition) + """
                ── row 1 ──
                exit   │ 1
                longer │ a
                       │ b
                湖     │ NULL
                """, ""));
    }

    @Test
    void anErrorInAFileThatIsReadEndsAllScripts() throws Exception {
        Path script = folder.resolve("loop.sql");
        Files.writeString(script, "SELECT 1 AS n;\r.read " + script + "\rSELECT 2;");
        JavaProcess run = Skiff.shell(".read " + script + "\nSELECT 3;", folder.toString(), "--format=csv");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).isEqualTo("n\n1\n");
        assertThat(run.err()).containsOnlyOnce("Error").contains("loop.sql:2", "reads itself");
    }

    @Test
    void withoutFileAccessNoCommandOrDriverReachesAFile() throws Exception {
        Path file = folder.resolve("out.txt");
        JavaProcess run = Skiff.shell(
                "SHOW SETTINGS;\n.output " + file, folder.toString(), "-p", "fileAccess=false", "--format=csv");
        assertThat(run.out()).contains("jdbcAccess,false");
        assertThat(run.err()).contains(".output needs the connection property fileAccess=true");
        assertThat(file).doesNotExist();
    }

    @Test
    void onlyALoadShowsItsProgressInBytes() {
        assertThat(ProgressBar.bytes(3 << 19, 5L << 30)).isEqualTo("1.5 MB of 5.0 GB  ");
        assertThat(ProgressBar.bytes(2048, 0)).isEqualTo("2.0 KB  ");
        assertThat(ProgressBar.bytes(0, 0)).isEmpty();
    }

    @Test
    void theDoctorGivesEachTablesFindingsWithTheirCures() throws Exception {
        JavaProcess run = Skiff.shell("""
                CREATE TABLE `it's` (k INT PRIMARY KEY) WITH ('bucket' = '1');
                INSERT INTO `it's` VALUES (1), (3);
                INSERT INTO `it's` VALUES (2);
                .doctor
                .format csv
                .doctor it's
                .doctor missing
                """, folder.toString());
        assertThat(run.out())
                .startsWith("default.it's")
                .containsPattern("sorted runs: .*\\R +CALL sys.compact")
                .contains("live data (2 files, ", "table_name,severity,");
        assertThat(run.err()).contains("'default.missing' does not exist");
    }

    @Test
    void theLayoutShowsWhichBucketsMustMerge() throws Exception {
        JavaProcess run = Skiff.shell("""
                CREATE TABLE t (p STRING, k INT, PRIMARY KEY (p, k)) PARTITIONED BY (p) WITH ('bucket' = '1');
                INSERT INTO t VALUES ('a', 2), ('a', 10), ('b', 2), ('b', 9);
                INSERT INTO t VALUES ('a', 9), ('b', 10);
                .layout t
                """, folder.toString());
        assertThat(run.out())
                .contains(
                        "4 files, 6 records",
                        "Reads must merge in 1 bucket",
                        "{a}, bucket 0: merge read, up to 2 files",
                        "{b}, bucket 0: raw read");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "A process is ended there without a signal")
    void anInterruptedExportLeavesNoFile() throws Exception {
        File exports = Files.createDirectory(folder.resolve("exports")).toFile();
        String rows = "UNNEST(SEQUENCE(1, 10000))";
        String export = "COPY (SELECT x FROM " + rows + " a(x), " + rows + " b(y), " + rows + " c(z)) TO '" + exports
                + "/all.csv'";
        Process shell = JavaProcess.of(Skiff.shellArguments(List.of(), folder.toString(), "-e", export))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            while (shell.isAlive() && exports.list().length == 0) {
                Thread.sleep(20);
            }
            assertThat(shell.isAlive()).isTrue();
            shell.destroy();

            assertThat(shell.waitFor()).isNotZero();
            assertThat(exports).isEmptyDirectory();
        } finally {
            shell.destroyForcibly();
        }
    }
}
