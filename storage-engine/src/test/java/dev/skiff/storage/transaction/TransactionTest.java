package dev.skiff.storage.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.IntVector;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "deletion-vectors.enabled=true",
                "bucket=2 bucket-key=k",
                "primary-key=p,k bucket=2",
                "primary-key=p,k",
                "primary-key=k",
                "primary-key=p,k deletion-vectors.enabled=true",
                "primary-key=p,k changelog-producer=input",
                "primary-key=p,k changelog-producer=lookup"
            })
    void readsItsOwnWritesAndCommitsThemAsOne(String options) {
        TestTable table = TestTable.create(folder, options);
        table.insert("1 1 10", "1 2 20", "2 3 30");
        int commits = table.commits().size();

        TableTransaction transaction = table.begin();
        table.insert(transaction, "1 4 40", "2 5 50");
        table.change(transaction, 1, row -> "1 1 11");
        table.change(transaction, 2, row -> null);
        table.change(transaction, 4, row -> "2 6 60");

        List<String> expected = List.of("1 1 11", "2 3 30", "2 5 50", "2 6 60");
        assertThat(table.rows(transaction.state(table.context()))).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(table.rows()).hasSize(3);
        transaction.commit(table.context());
        assertThat(table.rows()).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(table.commits().stream().skip(commits).filter(kind -> kind != CommitKind.COMPACT))
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "primary-key=p,k"})
    void aFailedStatementThatHadWrittenFilesLeavesTheTransactionAsItWas(String options) {
        TestTable table = TestTable.create(folder, options + " write-buffer-size=4kb");
        TableTransaction transaction = table.begin();
        table.insert(transaction, "1 1 10");

        assertThatThrownBy(() -> table.run(transaction, writer -> {
                    writer.insert(range(0, 2000));
                    writer.truncate();
                    writer.insert(range(0, 2000));
                    throw new IllegalStateException("the query failed");
                }))
                .hasMessage("the query failed");
        table.insert(transaction, "1 2 20");
        transaction.commit(table.context());

        assertThat(table.rows()).containsExactly("1 1 10", "1 2 20");
        assertThat(table.filesOnDisk())
                .filteredOn(file -> file.toString().endsWith(".parquet"))
                .hasSize(2);
    }

    @Test
    void rollbackRemovesEveryFile() {
        TestTable table = TestTable.create(folder, "primary-key=p,k changelog-producer=input");
        table.insert("1 1 10");
        List<Path> before = table.filesOnDisk();
        TableTransaction transaction = table.flushed("1 2 20", "2 2 20");

        transaction.rollback();

        assertThat(table.filesOnDisk()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "primary-key=p,k dynamic-bucket.target-row-num=9000", "primary-key=k"})
    void aTransactionOfManySmallStatementsStaysWithinItsBudget(String options) {
        long budget = 4 << 20;
        TestTable table = TestTable.create(folder, options + " write-only=true").withMemory(budget);

        table.commit(transaction -> {
            for (int from = 0; from < 200_000; from += 5000) {
                Batch rows = range(from, from + 5000);
                table.run(transaction, writer -> writer.insert(rows));
                assertThat(table.context().memory().used()).isLessThanOrEqualTo(budget);
            }
        });

        assertThat(table.rows()).hasSize(200_000);
        assertThat(table.context().memory().used()).isZero();
    }

    @Test
    void aTableWhoseStoredOptionsNameAnotherBranchIsNotWritten() {
        TestTable table = TestTable.create(folder, "");
        TableTransaction earlier = table.flushed("1 1 10");
        TableSchema old = earlier.schema();
        table.store()
                .files()
                .schemas()
                .publish(new TableSchema(
                        1,
                        old.rowType(),
                        old.highestFieldId(),
                        old.partitionKeys(),
                        old.primaryKeys(),
                        old.options().with(Map.of("branch", "b")),
                        null,
                        old.timeMillis()));

        assertThatThrownBy(() -> earlier.commit(table.context())).hasMessageContaining("'branch'");
        assertThatThrownBy(() -> table.insert("1 2 20")).hasMessageContaining("'branch'");
        assertThatThrownBy(() -> table.compactFully()).hasMessageContaining("'branch'");
        assertThat(table.commits()).isEmpty();
    }

    @Test
    void filesRollAtTheTargetSize() {
        TestTable table = TestTable.create(folder, "primary-key=p,k bucket=1 target-file-size=64kb write-only=true");

        table.commit(transaction -> table.run(transaction, writer -> writer.insert(range(0, 150_000))));

        assertThat(table.files())
                .hasSizeGreaterThan(6)
                .allMatch(entry -> entry.file().fileSize() < 2 * 65_536);
    }

    @Test
    void anUpdateMayShiftKeysButNotOntoAnotherRow() {
        TestTable table = TestTable.create(folder, "primary-key=p,k bucket=2");
        table.insert("1 1 10", "1 2 20", "1 5 50");

        table.commit(transaction -> table.run(transaction, writer -> {
            writer.update(TestTable.batch("1 1 10"), TestTable.batch("1 2 10"));
            writer.update(TestTable.batch("1 2 20"), TestTable.batch("1 3 20"));
        }));

        assertThatThrownBy(() -> table.change(3, row -> "1 5 20")).hasMessageContaining("primary key [p, k] = [1, 5]");
        assertThat(table.rows()).containsExactlyInAnyOrder("1 2 10", "1 3 20", "1 5 50");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sequence.field=v",
                "merge-engine=partial-update",
                "merge-engine=first-row",
                "merge-engine=aggregation"
            })
    void anUpdateThatTheEngineWouldLoseIsRefusedByItsOption(String option) {
        TestTable table = TestTable.create(folder, "primary-key=p,k " + option);
        table.insert("1 1 10");

        assertThatThrownBy(() -> table.change(1, row -> "1 1 null"))
                .hasMessageContaining("'" + option.replace("=", "' = '") + "'");
        assertThat(table.rows()).containsExactly("1 1 10");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ignore-delete=true",
                "merge-engine=partial-update",
                "merge-engine=first-row",
                "merge-engine=aggregation"
            })
    void aDeleteThatTheEngineWouldLoseIsRefusedByItsOption(String option) {
        TestTable table = TestTable.create(folder, "primary-key=p,k " + option);
        table.insert("1 1 10");

        assertThatThrownBy(() -> table.change(1, row -> null))
                .hasMessageContaining(option.substring(0, option.indexOf('=')));
        assertThat(table.rows()).containsExactly("1 1 10");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " deletion-vectors.enabled=true", " changelog-producer=lookup"})
    void aDeletedSumStartsAgainHoweverItsRecordsAreFolded(String options) {
        TestTable table = TestTable.create(
                folder,
                "primary-key=p,k bucket=1 merge-engine=aggregation fields.v.aggregate-function=sum"
                        + " aggregation.remove-record-on-delete=true num-sorted-run.compaction-trigger=3" + options);
        table.commit(transaction -> table.run(transaction, writer -> writer.insert(range(0, 9000))));
        table.compactFully();

        table.commit(transaction -> {
            table.change(transaction, 3, row -> null);
            table.insert(transaction, "0 3 5");
        });
        table.insert("0 3 2");

        assertThat(table.rows()).contains("0 3 7").hasSize(9000);
    }

    static Batch range(int from, int to) {
        int[] keys = IntStream.range(from, to).toArray();
        return Batch.of(
                new IntVector(
                        SimpleType.INT, Arrays.stream(keys).map(key -> key % 3).toArray(), null, keys.length),
                new IntVector(SimpleType.INT, keys, null, keys.length),
                new IntVector(
                        SimpleType.INT,
                        Arrays.stream(keys).map(key -> key * 7919 % 10_007).toArray(),
                        null,
                        keys.length));
    }
}
