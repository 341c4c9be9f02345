package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Paimon;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.table.sink.StreamTableCommit;
import org.apache.paimon.table.sink.StreamTableWrite;
import org.apache.paimon.table.sink.StreamWriteBuilder;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No change of an option, by ALTER or by a hint, changes the rows that Skiff or Paimon reads. */
class ChangedOptionsTest extends SharedWarehouse {
    private static final String SUM = "merge-engine=aggregation fields.n.aggregate-function=sum ";
    private static final String GROUP = "merge-engine=partial-update fields.s.sequence-group=n ";
    private static final String VECTORS = "deletion-vectors.enabled=true deletion-vectors.modifiable=true ";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                SUM + "changelog-producer=lookup | changelog-producer=none",
                SUM + "num-sorted-run.compaction-trigger=2 num-levels=6 | changelog-producer=lookup",
                SUM + "| fields.n.aggregate-function=min",
                SUM + "| fields.default-aggregate-function=first_value",
                SUM + "| fields.n.ignore-retract=true",
                SUM + "| sequence.field=s",
                "merge-engine=aggregation fields.pad.aggregate-function=listagg | fields.pad.list-agg-delimiter=;",
                GROUP + "fields.n.aggregate-function=sum changelog-producer=lookup | changelog-producer=input",
                "merge-engine=partial-update | fields.s.sequence-group=n",
                GROUP + "| fields.s.sequence-group=n,pad",
                "write-only=true | sequence.field=s",
                "sequence.field=s | sequence.field.sort-order=descending",
                "sequence.field=s num-sorted-run.compaction-trigger=2 num-levels=6 | changelog-producer=lookup",
                "write-only=true | ignore-delete=true",
                "write-only=true | deduplicate.ignore-delete=true",
                "deletion-vectors.modifiable=true | deletion-vectors.enabled=true",
                VECTORS + "| deletion-vectors.enabled=false",
                VECTORS + SUM + "| deletion-vectors.enabled=false",
                VECTORS + "deletion-vectors.merge-on-read=true write-only=true | deletion-vectors.merge-on-read=false"
            })
    void theRowsStayAsTheyAre(String options, String change) throws Exception {
        create(options);
        if (options.startsWith(SUM) && change.contains("ignore-retract")) {
            paimon.write(paimon.table("t"), List.of(GenericRow.ofKind(RowKind.DELETE, 2, 30L, 5, null)));
        } else if (!options.contains("merge-engine")) {
            skiff.execute("DELETE FROM t WHERE k = 2");
        }
        List<String> before = agreedRows("t");

        String hint = " /*+ OPTIONS(" + sql(change) + ") */";
        for (String hinted : List.of("SELECT * FROM t" + hint, "INSERT INTO t" + hint + " VALUES (1, 1, 1, 'h')")) {
            assertThatThrownBy(() -> skiff.execute(hinted)).hasMessageContaining("by a hint");
        }
        skiff.execute("ALTER TABLE t SET (" + sql(change) + ")");

        assertThat(agreedRows("t")).isEqualTo(before);
        skiff.execute("CALL sys.compact('default.t')");
        assertThat(agreedRows("t")).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "write-only=true | SET ('changelog-producer' = 'lookup')",
                SUM + "| SET ('changelog-producer' = 'lookup')",
                SUM + "| MODIFY n DECIMAL(30, 2)",
                SUM + "| RENAME n TO total",
                SUM + VECTORS + "| SET ('fields.n.aggregate-function' = 'max')",
                SUM + "| SET ('fields.added.aggregate-function' = 'max')",
                GROUP + "| SET ('fields.s.sequence-group' = 'n,added')",
                "sequence.field=s | MODIFY s BIGINT"
            })
    void filesThatReadTheSameAreNotCompacted(String options, String change) throws Exception {
        create(options);
        skiff.execute("ALTER TABLE t ADD added INT");
        List<String> before = agreedRows("t");
        List<String> snapshots = skiff.query("SELECT snapshot_id FROM `t$snapshots`");

        skiff.execute("ALTER TABLE t " + change);

        assertThat(agreedRows("t")).isEqualTo(before);
        assertThat(skiff.query("SELECT snapshot_id FROM `t$snapshots`")).isEqualTo(snapshots);
    }

    @Test
    void aSequenceThatBecomesTextKeepsItsWinners() throws Exception {
        create("sequence.field=s");
        skiff.execute("INSERT INTO t VALUES (1, 7, 10, 'ten')", "ALTER TABLE t MODIFY s STRING");
        assertThat(agreedRows("t")).contains("1 | 7 | 10 | ten");
    }

    @Test
    void anAppendTableLosesItsVectorsBeforeTheyAreSwitchedOff() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT, p DATE) PARTITIONED BY (p) WITH (" + sql(VECTORS) + ")",
                "INSERT INTO t SELECT i, CASE WHEN i < 500 THEN DATE '2026-01-01' END FROM range(1000) r(i)",
                "DELETE FROM t WHERE k IN (1, 900)",
                "ALTER TABLE t SET ('deletion-vectors.enabled' = 'false')");
        assertThat(agreedRows("t")).hasSize(998);
    }

    @Test
    void theTopLevelStaysWhereItIs() throws Exception {
        create("changelog-producer=full-compaction");
        skiff.execute("ALTER TABLE t SET ('num-sorted-run.compaction-trigger' = '9')");

        assertThat(Paimon.rows(paimon.table("t$ro"))).isEqualTo(agreedRows("t"));
        skiff.execute("INSERT INTO t /*+ OPTIONS('num-sorted-run.compaction-trigger' = '20') */ VALUES (1, 1, 1, 'z')");
        assertThat(Paimon.rows(paimon.table("t$ro"))).isEqualTo(agreedRows("t"));
        assertThatThrownBy(() -> skiff.execute("ALTER TABLE t SET ('num-levels' = '3')"))
                .hasMessageContaining("'num-levels'");
    }

    @Test
    void ignoringRetractionsRepairsATableThatTheyBroke() throws Exception {
        create("merge-engine=aggregation fields.n.aggregate-function=max write-only=true");
        paimon.write(paimon.table("t"), List.of(GenericRow.ofKind(RowKind.DELETE, 2, 30L, null, null)));
        assertThatThrownBy(() -> skiff.query("SELECT * FROM t")).hasMessageContaining("ignore-retract");

        skiff.execute("ALTER TABLE t SET ('fields.n.ignore-retract' = 'true')");
        assertThat(agreedRows("t")).hasSize(2000);
    }

    @Test
    void aRollbackDoesNotBringBackFilesThatTheNewRulesMisread() throws Exception {
        create(SUM + "changelog-producer=lookup");
        String rollback = "CALL sys.rollback_to(`table` => 'default.t', tag => 'before')";
        List<String> before = agreedRows("t");
        skiff.execute("CALL sys.create_tag('default.t', 'before')", "ALTER TABLE t RESET ('changelog-producer')");
        assertThatThrownBy(() -> skiff.execute(rollback)).hasMessageContaining("'changelog-producer'");
        assertThat(skiff.query("SELECT n FROM t VERSION AS OF 'before' WHERE k = 1"))
                .containsExactly("107");

        skiff.execute("ALTER TABLE t SET ('changelog-producer' = 'lookup')", rollback);
        assertThat(agreedRows("t")).isEqualTo(before);
    }

    @Test
    void aDifferenceFromSuchFilesIsRefusedToo() throws Exception {
        create(SUM + "changelog-producer=lookup");
        skiff.execute(
                "CALL sys.create_tag('default.t', 'a')",
                "ALTER TABLE t RESET ('changelog-producer')",
                "CALL sys.create_tag('default.t', 'b')");
        assertThatThrownBy(() -> skiff.query("SELECT * FROM t /*+ OPTIONS('incremental-between' = 'a,b') */"))
                .hasMessageContaining("would be misread");
    }

    @Test
    void aHintThatShowsLevel0LeavesNoDeleteHidden() throws Exception {
        create(VECTORS + "write-only=true");
        skiff.execute("DELETE FROM t /*+ OPTIONS('deletion-vectors.merge-on-read' = 'true') */ WHERE k = 2");
        assertThat(agreedRows("t")).hasSize(1999);
    }

    @Test
    void aRunningJobRulesOutWhatHoldsOnlyForTheRowsSoFar() throws Exception {
        create(SUM);
        StreamWriteBuilder job = paimon.table("t").newStreamWriteBuilder().withCommitUser("clicks");
        try (StreamTableWrite write = job.newWrite();
                StreamTableCommit commit = job.newCommit()) {
            write.write(GenericRow.of(1, 1L, 1, BinaryString.fromString("job")));
            commit.commit(7, write.prepareCommit(true, 7));
        }
        for (String change : List.of("MODIFY s SMALLINT", "SET ('changelog-producer' = 'lookup')")) {
            assertThatThrownBy(() -> skiff.execute("ALTER TABLE t " + change)).hasMessageContaining("clicks");
        }
        skiff.execute("ALTER TABLE t MODIFY s BIGINT", "ALTER TABLE t ADD more INT");
        assertThat(agreedRows("t")).contains("1 | 108 | 1 | job | NULL");
    }

    /** A large old run, and small commits over it whose sequence falls, so that the rules decide the rows. */
    private void create(String options) throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT PRIMARY KEY, n BIGINT, s INT, pad STRING) WITH (" + sql("bucket=1 " + options)
                        + ")",
                "INSERT INTO t SELECT i, 100, 5, md5(CAST(i AS STRING)) FROM range(2000) r(i)",
                "CALL sys.compact('default.t')",
                "INSERT INTO t VALUES (1, 3, 4, 'x')",
                "INSERT INTO t VALUES (1, 4, 3, 'y')");
    }

    private static String sql(String options) {
        return Arrays.stream(options.strip().split(" "))
                .map(option -> "'" + option.replace("=", "' = '") + "'")
                .collect(Collectors.joining(", "));
    }
}
