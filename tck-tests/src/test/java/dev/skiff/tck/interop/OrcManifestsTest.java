package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.Table;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;

/** Tables whose {@code manifest.format} is ORC. */
class OrcManifestsTest extends SharedWarehouse {
    @Test
    void manifestsListsAndIndexManifestsAreRead() throws Exception {
        Table table = create();
        for (int commit = 0; commit < 3; commit++) {
            int version = commit;
            paimon.write(
                    table,
                    IntStream.range(0, commit == 0 ? 120 : 3)
                            .mapToObj(k -> GenericRow.of(k % 40, k, BinaryString.fromString("v" + version)))
                            .toList());
        }

        assertThat(skiff.query("SELECT k, v FROM t WHERE p = 1 ORDER BY k"))
                .containsExactly("1 | v2", "41 | v0", "81 | v0");
        assertThat(agreedRows("t")).hasSize(120);
        assertThat(agreedRows("t$files")).isNotEmpty();
        assertThat(agreedRows("t$manifests")).isNotEmpty();
    }

    @Test
    void aWriteIsRefusedAndSoIsAChangeOfTheFormat() throws Exception {
        paimon.write(create(), List.of(GenericRow.of(1, 1, null)));

        for (String sql : List.of(
                "INSERT INTO t VALUES (1, 2, 'x')",
                "CALL sys.compact('default.t')",
                "ALTER TABLE t RESET ('manifest.format')",
                "CREATE TABLE u (k INT) WITH ('manifest.format' = 'orc')")) {
            assertThatThrownBy(() -> skiff.execute(sql)).as(sql).hasMessageContaining("manifest.format");
        }
        assertThat(agreedRows("t")).hasSize(1);
    }

    @Test
    void aDamagedManifestIsReportedByName() throws Exception {
        paimon.write(create(), List.of(GenericRow.of(1, 1, null)));
        try (Stream<Path> files = Files.list(paimon.warehouse().resolve("default.db/t/manifest"))) {
            for (Path file : files.toList()) {
                byte[] content = Files.readAllBytes(file);
                Arrays.fill(content, 3, content.length / 2, (byte) 0xff);
                Files.write(file, content);
            }
        }

        assertThatThrownBy(() -> skiff.query("SELECT * FROM t")).hasMessageContainingAll("manifest", "corrupt");
    }

    private Table create() throws Exception {
        return paimon.create(
                "t",
                Schema.newBuilder()
                        .column("p", DataTypes.INT())
                        .column("k", DataTypes.INT())
                        .column("v", DataTypes.STRING())
                        .partitionKeys("p")
                        .primaryKey("p", "k")
                        .options(Map.of("bucket", "1", "manifest.format", "orc", "deletion-vectors.enabled", "true")));
    }
}
