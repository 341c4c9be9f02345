package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.manifest.ManifestCommittable;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.table.sink.TableWriteImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tags that writers make, against those that Paimon makes for the same commits. */
class AutomaticTagsTest extends SharedWarehouse {
    private static final long HOUR = 3_600_000;
    private static final long JANUARY_2024 = 1_704_067_200_000L;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'tag.creation-delay' = '3 h', 'sink.watermark-time-zone' = 'Asia/Kolkata'",
                "'tag.automatic-completion' = 'true', 'tag.period-formatter' = 'without_dashes'",
                "'tag.creation-period' = 'hourly', 'tag.period-formatter' = 'without_dashes', 'tag.num-retained-max' = '3'",
                "'tag.creation-period' = 'two-hours'",
                "'tag.creation-period-duration' = '7 h'"
            })
    void theTagsAreThoseOfPaimon(String options) throws Exception {
        for (String table : List.of("ours", "theirs")) {
            skiff.execute("CREATE TABLE " + table + " (n INT) WITH ('tag.automatic-creation' = 'watermark', "
                    + "'compaction.min.file-num' = '99', " + options + ")");
        }
        Random random = new Random(options.hashCode());
        long watermark = JANUARY_2024;
        for (int n = 1; n <= 12; n++) {
            watermark += (random.nextInt(4) == 0 ? 50 : random.nextInt(12) - 2) * HOUR;
            insert("ours", watermark);
            FileStoreTable theirs = (FileStoreTable) paimon.table("theirs");
            try (TableWriteImpl<?> write = theirs.newWrite("batch");
                    TableCommitImpl commit = theirs.newCommit("batch")) {
                write.write(GenericRow.of(n));
                ManifestCommittable committable = new ManifestCommittable(Long.MAX_VALUE, watermark);
                write.prepareCommit(true, Long.MAX_VALUE).forEach(committable::addFileCommittable);
                commit.commit(committable);
            }
            assertThat(tags("ours")).isNotEmpty().isEqualTo(tags("theirs"));
        }
    }

    @Test
    void aWriteOnlyTableIsTaggedOnRequestAndReadByTheTags() throws Exception {
        skiff.execute("CREATE TABLE t (n BIGINT) WITH ('tag.automatic-creation' = 'watermark', 'write-only' = 'true')");
        for (int hours : new int[] {1, 2, 25, 80}) {
            insert("t", JANUARY_2024 + hours * HOUR);
        }
        assertThat(told("CALL sys.expire_snapshots('t', 1)"))
                .anyMatch(warning -> warning.contains("waits for its tag"));
        skiff.execute("CALL sys.trigger_tag_automatic_creation('t')", "CALL sys.expire_snapshots('t', 1)");
        assertThat(tags("t")).containsExactly("2023-12-31 | 1", "2024-01-01 | 3", "2024-01-03 | 4");
        String since = "SELECT n FROM t /*+ OPTIONS('incremental-to-auto-tag' = '%s') */ ORDER BY n";
        assertThat(skiff.query(since.formatted("2024-01-01"))).containsExactly("2", "25");
        assertThat(skiff.query(since.formatted("2024-01-02"))).isEmpty();
        assertThat(skiff.query(since.formatted("2023-12-31"))).isEmpty();
        assertThatThrownBy(() -> skiff.query(since.formatted("monday"))).hasMessageContaining("such as '2025-01-31'");
    }

    @Test
    void theTagOfABatchFollowsEachWriteAndLetsGoOfTheOldFiles() throws Exception {
        skiff.execute(
                "CREATE TABLE t WITH ('tag.automatic-creation' = 'batch', 'tag.batch.customized-name' = 'load', "
                        + "'tag.num-retained-max' = '2', 'snapshot.num-retained.min' = '1', 'snapshot.num-retained.max' = '1') AS SELECT 1 AS n");
        assertThat(tags("t")).containsExactly("load | 1");
        skiff.execute(
                "INSERT OVERWRITE t VALUES (2)", "CALL sys.create_tag('t', 'a')", "CALL sys.create_tag('t', 'b')");
        assertThat(folder.resolve("warehouse/default.db/t/bucket-0").toFile().list())
                .hasSize(1);
        assertThat(told("INSERT INTO t VALUES (3)")).singleElement().asString().contains("deleted 1 tag (a)");
        assertThat(tags("t")).containsExactly("b | 2", "load | 3");
        assertThat(agreedRows("t$tags")).hasSize(2);
    }

    @Test
    void theFirstRowsOfATableHaveItsWatermark() throws Exception {
        String create =
                "CREATE OR REPLACE TABLE t WITH ('tag.automatic-creation' = 'watermark', 'end-input.watermark' = '%d') AS SELECT 1 AS n";
        skiff.execute(create.formatted(JANUARY_2024), create.formatted(JANUARY_2024 + 24 * HOUR));
        assertThat(tags("t")).containsExactly("2023-12-31 | 1", "2024-01-01 | 2");
    }

    private void insert(String table, long watermark) throws Exception {
        skiff.execute("INSERT INTO " + table + " /*+ OPTIONS('end-input.watermark' = '" + watermark + "') */ VALUES ("
                + (watermark - JANUARY_2024) / HOUR + ")");
    }

    private List<String> tags(String table) throws Exception {
        return skiff.query("SELECT tag_name, snapshot_id FROM " + table + "$tags ORDER BY 1");
    }
}
