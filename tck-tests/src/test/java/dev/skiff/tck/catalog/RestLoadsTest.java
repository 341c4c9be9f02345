package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.paimon.data.GenericRow;
import org.junit.jupiter.api.Test;

/** A change feed that brings a new column, where a server keeps the schemas and commits, and Paimon writes between the loads. */
class RestLoadsTest extends WithRestServer {
    @Test
    void paimonReadsWhatAFeedLeavesAndItsCommitsKeepTheMemory() throws Exception {
        Path feed = Files.createDirectory(folder.resolve("feed"));
        String copy = "COPY INTO t FROM '" + feed + "' FILE_FORMAT = (TYPE = DEBEZIUM_JSON)";
        skiff.execute(
                "CREATE TABLE t (k INT PRIMARY KEY, d DATE NOT NULL) WITH ('bucket' = '1', 'write.merge-schema' = 'true')");
        try (Skiff loader = server.skiff("fileAccess=true")) {
            Files.writeString(feed.resolve("1.json"), """
                    {"op": "r", "after": {"k": 1, "d": 0}}
                    {"op": "r", "after": {"k": 2, "d": 1}}
                    """);
            loader.query(copy);
            paimon.write(table("t"), List.of(GenericRow.of(3, 2)));
            Files.writeString(feed.resolve("2.json"), """
                    {"op": "d", "before": {"k": 1}}
                    {"op": "u", "before": null, "after": {"k": 2, "d": 1, "note": "new"}}
                    """);
            assertThat(loader.query(copy))
                    .containsExactly("2.json | LOADED | 2 | 2 | 0 | NULL", "1.json | SKIPPED | 0 | 0 | 0 | NULL");
        }
        paimon.catalog().invalidateTable(id("t"));
        assertRows("t", "2 | 1970-01-02 | new", "3 | 1970-01-03 | NULL");
    }
}
