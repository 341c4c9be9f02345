package dev.skiff.storage.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.compact.CompactionRequest;
import dev.skiff.storage.maintain.Tags;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.task.Tally;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpkeepTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "bucket=1 bucket-key=k",
                "primary-key=p,k",
                "primary-key=p,k deletion-vectors.enabled=true",
                "primary-key=p,k merge-engine=first-row"
            })
    void manySmallCommitsLeaveFewFilesAndTheRowsInOrder(String options) {
        TestTable table =
                TestTable.create(folder, options + " snapshot.num-retained.max=10 manifest.merge-min-count=8");
        List<String> rows =
                IntStream.range(0, 60).mapToObj(key -> "1 " + key + " 0").toList();

        rows.forEach(table::insert);

        assertThat(table.rows()).containsExactlyInAnyOrderElementsOf(rows);
        if (!options.contains("primary-key")) {
            assertThat(table.rows()).isEqualTo(rows);
        }
        assertThat(table.files()).hasSizeLessThanOrEqualTo(6);
        assertThat(table.store()
                        .snapshots()
                        .latest()
                        .orElseThrow()
                        .dataManifests(table.store().manifests()))
                .hasSizeLessThanOrEqualTo(9);
        assertThat(table.filesOnDisk()).hasSizeLessThan(100);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " changelog-producer=lookup"})
    void moreRunsThanAreMergedAtOnceKeepTheirOrder(String options) {
        TestTable table = TestTable.create(
                folder, "primary-key=p,k bucket=1 write-only=true merge-engine=partial-update" + options);
        table.commit(transaction -> IntStream.range(0, 70).forEach(run -> {
            table.insert(transaction, "1 1 " + run, "1 2 " + (run < 20 ? run : null));
            transaction.state(table.context());
        }));

        table.withMemory(4 << 20).compactFully();

        assertThat(table.rows()).containsExactly("1 1 69", "1 2 19");
        assertThat(table.filesOnDisk())
                .filteredOn(file -> file.getFileName().toString().startsWith("data-"))
                .hasSize(71);
    }

    @Test
    void eachLevelGetsItsOwnFormat() {
        TestTable table = TestTable.create(folder, "primary-key=p,k bucket=1 file.format.per.level=0:avro");
        table.insert("1 1 1");
        assertThat(table.files().get(0).file().fileName()).endsWith(".avro");

        table.compactFully();

        assertThat(table.files().get(0).file().fileName()).endsWith(".parquet");
    }

    @Test
    void sortingSpillsAndMergesMoreRowsThanTheBudgetHolds() {
        TestTable table = TestTable.create(folder, "");
        table.commit(transaction -> table.run(transaction, writer -> writer.insert(TransactionTest.range(0, 250_000))));
        TestTable small = table.withMemory(1 << 20);

        small.compact(new CompactionRequest(CompactionRequest.Strategy.ORDER, List.of(Map.of("p", 1)), List.of("V")));

        List<Integer> values = table.rows().stream()
                .filter(row -> row.startsWith("1 "))
                .map(row -> Integer.valueOf(row.substring(row.lastIndexOf(' ') + 1)))
                .toList();
        assertThat(values).hasSize(83_333).isSorted();
        assertThat(small.context().tally().get(Tally.Counter.BYTES_SPILLED)).isPositive();
    }

    @Test
    void zOrderLetsAFilterOnEitherColumnSkipFiles() {
        TestTable table = TestTable.create(folder, "target-file-size=1kb");
        table.insert(IntStream.range(0, 128 * 128)
                .mapToObj(i -> "1 " + i / 128 + " " + i % 128 * 1000)
                .toArray(String[]::new));

        table.compact(new CompactionRequest(CompactionRequest.Strategy.ZORDER, List.of(), List.of("k", "v")));

        TableTransaction reader = table.begin();
        for (String column : List.of("k", "v")) {
            assertThat(reader.state(table.context()).liveFiles(TestTable.is(reader, column, 0), table.context()))
                    .hasSizeBetween(1, table.files().size() / 2);
        }
        assertThat(table.rows()).hasSize(128 * 128).doesNotHaveDuplicates();
    }

    @Test
    void onlyAppendTablesWithoutBucketsCanBeSorted() {
        TestTable table = TestTable.create(folder, "primary-key=p,k");

        assertThatThrownBy(() ->
                        table.compact(new CompactionRequest(CompactionRequest.Strategy.ORDER, List.of(), List.of("v"))))
                .hasMessageContaining("primary key");
    }

    @Test
    void anIdleTimeLeavesOutThePartitionsWithYoungFiles() {
        TestTable table = TestTable.create(folder, "write-only=true");
        table.insert("1 1 1", "2 1 1");
        table.insert("1 2 2", "2 2 2");
        List<ManifestEntry> files = table.files();

        table.compact(
                new CompactionRequest(CompactionRequest.Strategy.FULL, List.of(), List.of(), Duration.ofHours(1)));
        assertThat(table.files()).isEqualTo(files);

        table.compact(new CompactionRequest(CompactionRequest.Strategy.FULL, List.of(), List.of(), Duration.ZERO));
        assertThat(table.files()).hasSize(2);
    }

    @Test
    void expiryLeavesWhatATagHoldsInEachPartition() {
        TestTable table = TestTable.create(
                folder, "primary-key=k,p bucket=1 snapshot.num-retained.min=1 snapshot.num-retained.max=1");
        table.insert(IntStream.range(0, 40).mapToObj(p -> p + " 1 1").toArray(String[]::new));
        List<String> tagged = table.rows();
        Snapshot snapshot = Tags.create(table.store(), "kept", null, null).snapshot();
        for (int p : new int[] {0, 17, 39}) {
            table.commit(transaction ->
                    table.run(transaction, writer -> writer.dropPartitions(List.of(Map.of("p", p)))));
        }
        assertThat(table.store().snapshots().ids()).hasSize(1);
        assertThat(table.rows(
                        new TableState(table.store(), table.store().schemas().latest(), snapshot)))
                .isEqualTo(tagged);
    }
}
