package dev.skiff.tck.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Skiff and Spark take turns at COPY INTO on one table. */
class SparkCopyIntoIT {
    @TempDir
    Path folder;

    @Test
    void eachSkipsWhatTheOtherHasLoadedAndReadsItsExports() throws Exception {
        Path inbox = Files.createDirectory(folder.resolve("in box"));
        String copy = "COPY INTO t FROM '" + inbox + "' FILE_FORMAT = (TYPE = CSV)";
        try (Skiff skiff = Skiff.open(folder.resolve("warehouse"), "fileAccess=true");
                ChildEngine spark = startSpark()) {
            skiff.execute("CREATE TABLE t (id INT, note STRING)", "CREATE TABLE back (id INT, note STRING)");
            Files.writeString(inbox.resolve("a.csv"), "1,a\n");
            assertThat(loaded(spark.ask("sql", copy))).containsExactly("a.csv");
            Files.writeString(inbox.resolve("b.csv"), "2,\"b, \\\"c\\\" \\\\\"\n");
            assertThat(loaded(skiff.query(copy))).containsExactly("b.csv");
            Files.writeString(inbox.resolve("c.csv"), "3,c\n");
            assertThat(loaded(spark.ask("sql", copy))).containsExactly("c.csv");
            assertThat(loaded(skiff.query(copy))).isEmpty();

            skiff.query("CALL sys.rollback_to('default.t', snapshot_id => 1)");
            assertThat(loaded(skiff.query(copy))).containsExactly("b.csv", "c.csv");
            List<String> rows = List.of("1 | a", "2 | b, \"c\" \\", "3 | c");
            assertThat(skiff.query("SELECT * FROM t ORDER BY id")).isEqualTo(rows);

            String format = " FILE_FORMAT = (TYPE = CSV)";
            skiff.query("COPY INTO '" + folder.resolve("ours") + "' FROM t" + format);
            spark.ask("sql", "COPY INTO back FROM '" + folder.resolve("ours") + "'" + format);
            spark.ask("sql", "COPY INTO '" + folder.resolve("sparks") + "' FROM back" + format);
            skiff.execute("TRUNCATE back");
            skiff.query("COPY INTO back FROM '" + folder.resolve("sparks") + "'" + format);
            assertThat(skiff.query("SELECT * FROM back ORDER BY id")).isEqualTo(rows);
        }
    }

    private static List<String> loaded(List<String> result) {
        return result.stream()
                .filter(row -> row.contains(" | LOADED | "))
                .map(row -> row.substring(0, row.indexOf(' ')))
                .toList();
    }

    private ChildEngine startSpark() throws IOException {
        List<String> flags = new ArrayList<>(EngineProgram.QUICK_START);
        flags.addAll(List.of(
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "-Dspark.master=local[1]",
                "-Dspark.driver.host=127.0.0.1",
                "-Dspark.driver.bindAddress=127.0.0.1",
                "-Dspark.ui.enabled=false",
                "-Dspark.sql.shuffle.partitions=1",
                "-Dspark.sql.extensions=org.apache.paimon.spark.extensions.PaimonSparkSessionExtensions",
                "-Dspark.sql.defaultCatalog=paimon",
                "-Dspark.sql.catalog.paimon=org.apache.paimon.spark.SparkCatalog",
                "-Dspark.sql.catalog.paimon.cache-enabled=false",
                "-Dspark.sql.catalog.paimon.warehouse="
                        + folder.resolve("warehouse").toUri()));
        return EngineProgram.compile("spark-paimon", "SparkJob", folder).start(flags, "SparkJob");
    }
}
