package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.schema.SchemaValidation;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;

/** Paimon accepts every schema that Skiff stores, and Skiff refuses by name those of Paimon's that it cannot serve. */
class StoredSchemasTest extends SharedWarehouse {
    private static final List<String> OPTIONS = List.of(
            "bucket=1",
            "bucket=3",
            "bucket=-1",
            "bucket=-2",
            "bucket=0",
            "bucket-key=k",
            "bucket-key=K, v",
            "bucket-key=p",
            "bucket-key=r",
            "bucket-function.type=mod",
            "bucket-function.type=hive",
            "merge-engine=first-row",
            "merge-engine=aggregation",
            "merge-engine=partial-update",
            "changelog-producer=input",
            "changelog-producer=lookup",
            "changelog-producer=full-compaction",
            "deletion-vectors.enabled=true",
            "deletion-vectors.enabled=yes",
            "sequence.field=v",
            "sequence.field=v,v",
            "rowkind.field=s",
            "rowkind.field=nowhere",
            "fields.v.aggregate-function=sum",
            "fields.v.aggregate-function=blend",
            "fields.r.x.aggregate-function=sum",
            "fields.gone.stats-mode=full",
            "fields.v.sequence-group=s",
            "fields.default-aggregate-function=max",
            "fieldset=1",
            "full-compaction.delta-commits=2",
            "streaming-read-overwrite=true",
            "snapshot.num-retained.max=5",
            "snapshot.num-retained.min=2",
            "changelog.num-retained.min=0",
            "changelog.num-retained.max=3",
            "file.format=avro",
            "file.format=ORC",
            "file.format=csv",
            "file.format.per.level=0:avro",
            "file.format.per.level=avro",
            "scan.mode=from-snapshot",
            "scan.mode=latest",
            "upsert-key=k",
            "record-level.time-field=s",
            "record-level.time-field=v",
            "row-tracking.enabled=true",
            "data-evolution.enabled=true",
            "clustering.incremental=true",
            "manifest-sort.enabled=true",
            "manifest-sort.partition-field=k",
            "table-read.sequence-number.enabled=true",
            "file-index.bloom-filter.columns=s",
            "file-index.bloom-filter.columns=r",
            "file-index.bitmap.columns=s[x]",
            "file-index.magic.columns=k",
            "fields.s.map.storage-layout=default",
            "target-file-row-num=0",
            "ignore-delete=true",
            "partial-update.remove-record-on-delete=true",
            "variant.shredding.maxInferBufferRow=0",
            "owner=me");

    @Test
    void underRandomOptions() throws Exception {
        Random random = new Random(5);
        int accepted = 0;
        for (int round = 0; round < 400; round++) {
            Map<String, String> options = new TreeMap<>();
            for (int i = random.nextInt(3); i >= 0; i--) {
                String[] option = OPTIONS.get(random.nextInt(OPTIONS.size())).split("=");
                options.put(option[0], option[1]);
            }
            String key = List.of("", ", PRIMARY KEY (k, p) NOT ENFORCED", ", PRIMARY KEY (k) NOT ENFORCED")
                    .get(round % 3);
            String sql = "CREATE TABLE t" + round + " (k INT, p INT, v BIGINT, s STRING, r ROW<x INT>, at TIMESTAMP("
                    + (random.nextBoolean() ? 3 : 9) + ")" + key + ")"
                    + (random.nextBoolean() ? " PARTITIONED BY (p)" : "")
                    + options.entrySet().stream()
                            .map(option -> "'" + option.getKey() + "' = '" + option.getValue() + "'")
                            .collect(Collectors.joining(", ", " WITH (", ")"));
            if (succeeds(sql)) {
                String name = "t" + round;
                assertThatCode(() ->
                                SchemaValidation.validateTableSchema(((FileStoreTable) paimon.table(name)).schema()))
                        .as(sql)
                        .doesNotThrowAnyException();
                accepted++;
            }
        }
        assertThat(accepted).isBetween(60, 340);
    }

    @Test
    void underEveryChangeOfType() throws Exception {
        Map<String, String> samples = new TreeMap<>(Map.of(
                "BOOLEAN",
                "TRUE",
                "SMALLINT",
                "300",
                "BIGINT",
                "70000",
                "DOUBLE",
                "1.9",
                "DECIMAL(6, 2)",
                "12.34",
                "DATE",
                "DATE '2024-01-15'",
                "TIME(3)",
                "TIME '01:02:03.004'",
                "TIMESTAMP(6)",
                "TIMESTAMP '2024-01-15 10:20:30.123456'",
                "BYTES",
                "X'6162'"));
        List<String> targets = new ArrayList<>(samples.keySet());
        targets.addAll(List.of("TINYINT", "INT", "FLOAT", "STRING", "TIMESTAMP(3)", "ARRAY<INT>"));
        List<String> columns = new ArrayList<>();
        List<String> values = new ArrayList<>();
        List<String> changes = new ArrayList<>();
        samples.forEach((type, value) -> targets.forEach(target -> {
            changes.add("ALTER TABLE t MODIFY c" + columns.size() + " " + target);
            columns.add("c" + columns.size() + " " + type);
            values.add(value);
        }));
        skiff.execute(
                "CREATE TABLE t (" + String.join(", ", columns) + ")",
                "INSERT INTO t VALUES (" + String.join(", ", values) + ")");
        assertThat(changes.stream().filter(this::succeeds).count()).isBetween(50L, 100L);
        assertThat(skiff.query("SELECT * FROM t").get(0).split(" \\| "))
                .isEqualTo(paimon.rows("t").get(0).split(" \\| "));
    }

    @Test
    void whenTheTwoTakeTurnsToAlterNestedFields() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT PRIMARY KEY NOT ENFORCED, m MAP<STRING, ROW<a INT, b STRING>>, n INT DEFAULT 5)"
                        + " WITH ('bucket' = '1')",
                "INSERT INTO t VALUES (1, MAP['x', ROW(1, 'one')], NULL)",
                "ALTER TABLE t MODIFY m MAP<STRING, ROW<c DATE, a BIGINT>>",
                "ALTER TABLE t RENAME k TO id");
        paimon.catalog()
                .alterTable(
                        Identifier.create("default", "t"),
                        SchemaChange.addColumn(new String[] {"m", "value", "b"}, DataTypes.STRING(), null, null),
                        false);
        paimon.write(paimon.table("t"), List.of(GenericRow.of(2, null, null)));
        assertThat(agreedRows("t")).containsExactly("1 | {x=(NULL, 1, NULL)} | 5", "2 | NULL | 5");
    }

    @Test
    void underAvroWithColumnsThatItMayNotTake() throws Exception {
        List<String> columns = List.of(
                "`my col` INT",
                "r ROW<`1st` INT>",
                "m MULTISET<INT>",
                "t TIME(6)",
                "a ARRAY<TIMESTAMP(9)>",
                "`名` MULTISET<STRING>");
        List<String> accepted = columns.stream()
                .filter(column -> succeeds("CREATE TABLE t (k INT, " + column + ") WITH ('file.format' = 'avro')"))
                .toList();
        assertThat(accepted).containsExactly("`名` MULTISET<STRING>");
        skiff.execute("INSERT INTO t (k) VALUES (1)");
        paimon.write(paimon.table("t"), List.of(GenericRow.of(2, null)));
        assertThat(agreedRows("t")).containsExactly("1 | NULL", "2 | NULL");
    }

    @Test
    void viewsAreNoTablesForPaimon() throws Exception {
        skiff.execute("CREATE TABLE t (n INT)", "CREATE VIEW v AS SELECT * FROM t");
        assertThat(paimon.catalog().listTables("default")).containsExactly("t");
    }

    @Test
    void aTableThatIsPinnedToASnapshotIsRefusedUntilThatIsReset() throws Exception {
        paimon.create("t", Schema.newBuilder().column("k", DataTypes.INT()).option("scan.snapshot-id", "1"));
        for (String sql : List.of("SELECT * FROM t", "INSERT INTO t VALUES (1)", "TRUNCATE TABLE t")) {
            assertThatThrownBy(() -> skiff.execute(sql)).as(sql).hasMessageContaining("scan.snapshot-id");
        }
        skiff.execute("ALTER TABLE t RESET ('scan.snapshot-id')", "INSERT INTO t VALUES (1)");
        assertThat(agreedRows("t")).containsExactly("1");
    }

    /** A refusal must be one that Skiff meant. */
    private boolean succeeds(String sql) {
        try {
            skiff.execute(sql);
            return true;
        } catch (SQLException e) {
            assertThat(e.getSQLState()).as(sql + ": " + e).isNotIn("XX000", "42601");
            return false;
        }
    }
}
