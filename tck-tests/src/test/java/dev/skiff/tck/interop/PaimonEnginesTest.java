package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericMap;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.Table;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowKind;
import org.apache.paimon.utils.RoaringBitmap32;
import org.apache.paimon.utils.RoaringBitmap64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Paimon writes random histories under each merge engine, and Skiff must read what Paimon reads. */
class PaimonEnginesTest {
    private static final List<String> COLUMNS =
            List.of("k", "n", "d", "f", "s", "flag", "g1", "g2", "a", "m", "nested");
    private static final String GROUPS =
            "merge-engine=partial-update; g1.sequence-group=n,s,a; g2,flag.sequence-group=d,f,m; ";
    private static final String RETRACTABLE =
            "merge-engine=aggregation; n=sum; d=sum; f=product; s=last_value; a=collect; "
                    + "m=merge_map; nested=nested_update; ";

    @TempDir
    Path warehouse;

    static Stream<Arguments> tables() {
        return Stream.of(
                Arguments.of(true, "data-file.thin-mode=true"),
                Arguments.of(true, "sequence.field=g1,g2; write-only=false; num-sorted-run.compaction-trigger=3"),
                Arguments.of(true, "sequence.field=g1; sequence.field.sort-order=descending; file.format=orc"),
                Arguments.of(true, "deletion-vectors.enabled=true; write-only=false; sequence.field=g1"),
                Arguments.of(true, "deletion-vectors.enabled=true; deletion-vectors.merge-on-read=true"),
                Arguments.of(false, "merge-engine=first-row; write-only=false; changelog-producer=lookup"),
                Arguments.of(false, "merge-engine=partial-update; sequence.field=g1; file.format=avro"),
                Arguments.of(true, "merge-engine=partial-update; partial-update.remove-record-on-delete=true"),
                Arguments.of(true, GROUPS + "n=sum; a=collect; m=merge_map"),
                Arguments.of(false, GROUPS + "n=first_value; s=listagg; d=last_non_null_value; f=first_non_null_value"),
                Arguments.of(true, GROUPS + "partial-update.remove-record-on-sequence-group=g1"),
                Arguments.of(true, RETRACTABLE + "g1=max; g1.ignore-retract=true"),
                Arguments.of(true, RETRACTABLE + "aggregation.remove-record-on-delete=true"),
                Arguments.of(false, RETRACTABLE + "changelog-producer=lookup; write-only=false"),
                Arguments.of(
                        false,
                        "merge-engine=aggregation; n=min; d=product; f=max; s=listagg; s.distinct=true; flag=bool_or; "
                                + "g1=first_value; g2=first_non_null_value; nested=nested_update; nested.count-limit=3"));
    }

    @ParameterizedTest
    @MethodSource("tables")
    void readsWhatPaimonReads(boolean retractions, String options) throws Exception {
        Random random = new Random(options.hashCode());
        try (Paimon paimon = Paimon.open(warehouse);
                Skiff skiff = Skiff.open(warehouse)) {
            Table table = paimon.create("t", schema().options(parse(options)));
            for (int commit = 0; commit < 4; commit++) {
                paimon.write(
                        table,
                        Stream.generate(() -> row(random, retractions))
                                .limit(40)
                                .toList());
            }
            List<String> expected = paimon.rows("t");

            assertThat(skiff.query("SELECT * FROM t")).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected);
            assertThat(skiff.query("SELECT COUNT(*) FROM t")).containsExactly(String.valueOf(expected.size()));
            for (int column : new int[] {1, 2, 4}) {
                assertThat(skiff.query("SELECT " + COLUMNS.get(column) + " FROM t"))
                        .containsExactlyInAnyOrderElementsOf(expected.stream()
                                .map(row -> row.split(" \\| ")[column])
                                .toList());
            }
            assertThat(skiff.query("SELECT * FROM `t$audit_log`"))
                    .containsExactlyInAnyOrderElementsOf(paimon.rows("t$audit_log"));
            assertThat(skiff.query("SELECT * FROM `t$ro`")).containsExactlyInAnyOrderElementsOf(paimon.rows("t$ro"));
            assertThat(skiff.query("SELECT * FROM `t$audit_log` /*+ OPTIONS('incremental-between' = '1,4') */"))
                    .containsExactlyInAnyOrderElementsOf(
                            Paimon.rows(paimon.table("t$audit_log").copy(Map.of("incremental-between", "1,4"))));
        }
    }

    @Test
    void unitesBitmapsInPaimonsOwnForm() throws Exception {
        try (Paimon paimon = Paimon.open(warehouse);
                Skiff skiff = Skiff.open(warehouse)) {
            Table table = paimon.create(
                    "t",
                    Schema.newBuilder()
                            .column("k", DataTypes.INT())
                            .column("narrow", DataTypes.BYTES())
                            .column("wide", DataTypes.BYTES())
                            .primaryKey("k")
                            .options(
                                    parse(
                                            "merge-engine=aggregation; fields.narrow.aggregate-function=rbm32; fields.wide.aggregate-function=rbm64")));
            for (int value : new int[] {3, 70_000}) {
                RoaringBitmap64 wide = new RoaringBitmap64();
                wide.add((long) value << 20);
                paimon.write(
                        table,
                        List.of(GenericRow.of(
                                1, RoaringBitmap32.bitmapOf(value, 5).serialize(), wide.serialize())));
            }

            assertThat(skiff.query("SELECT * FROM t")).isEqualTo(paimon.rows("t"));
        }
    }

    @Test
    void readsFilesOutsideTheTableAndSkipsPostponedOnes(@TempDir Path elsewhere) throws Exception {
        Random random = new Random(1);
        try (Paimon paimon = Paimon.open(warehouse);
                Skiff skiff = Skiff.open(warehouse)) {
            Table external = paimon.create(
                    "outside",
                    schema().options(parse("data-file.external-paths=file://" + elsewhere
                            + "; data-file.external-paths.strategy=round-robin")));
            Table postponed = paimon.create(
                    "postponed", schema().options(parse("bucket=-2; postpone.batch-write-fixed-bucket=false")));
            for (Table table : List.of(external, external, postponed)) {
                paimon.write(
                        table,
                        Stream.generate(() -> row(random, false)).limit(20).toList());
            }

            assertThat(elsewhere).isNotEmptyDirectory();
            assertThat(skiff.query("SELECT * FROM outside"))
                    .containsExactlyInAnyOrderElementsOf(paimon.rows("outside"));
            assertThat(skiff.query("SELECT * FROM postponed")).isEmpty();
            assertThat(paimon.rows("postponed")).isEmpty();
        }
    }

    private static Schema.Builder schema() {
        return Schema.newBuilder()
                .column("k", DataTypes.INT())
                .column("n", DataTypes.BIGINT())
                .column("d", DataTypes.DECIMAL(24, 2))
                .column("f", DataTypes.DOUBLE())
                .column("s", DataTypes.STRING())
                .column("flag", DataTypes.BOOLEAN())
                .column("g1", DataTypes.INT())
                .column("g2", DataTypes.INT())
                .column("a", DataTypes.ARRAY(DataTypes.INT()))
                .column("m", DataTypes.MAP(DataTypes.STRING(), DataTypes.INT()))
                .column("nested", DataTypes.ARRAY(DataTypes.ROW(DataTypes.INT(), DataTypes.INT())))
                .primaryKey("k");
    }

    /** Options between semicolons, where {@code column=name} names a function and {@code column.x} means {@code fields.column.x}. */
    private static Map<String, String> parse(String text) {
        Map<String, String> options = new HashMap<>(Map.of("bucket", "2", "write-only", "true"));
        for (String option : text.split("; ")) {
            String[] pair = option.split("=", 2);
            String key = COLUMNS.contains(pair[0]) ? pair[0] + ".aggregate-function" : pair[0];
            options.put(COLUMNS.contains(key.split("[.,]", 2)[0]) ? "fields." + key : key, pair[1]);
        }
        return options;
    }

    private static GenericRow row(Random random, boolean retractions) {
        Object[] values = {
            random.nextInt(40),
            (long) random.nextInt(100),
            Decimal.fromBigDecimal(BigDecimal.valueOf(random.nextInt(900) - 300, 2), 24, 2),
            0.5 * (1 << random.nextInt(4)),
            BinaryString.fromString(List.of("x", "y", "y,z", " ").get(random.nextInt(4))),
            random.nextBoolean(),
            random.nextInt(4),
            random.nextInt(3),
            new GenericArray(random.ints(random.nextInt(3), 0, 3).toArray()),
            new GenericMap(Map.of(BinaryString.fromString("m" + random.nextInt(3)), random.nextInt(9))),
            new GenericArray(new Object[] {GenericRow.of(random.nextInt(2), random.nextInt(2))})
        };
        for (int column = 1; column < values.length; column++) {
            values[column] = random.nextInt(4) == 0 ? null : values[column];
        }
        boolean anyKind = retractions && random.nextBoolean();
        return GenericRow.ofKind(anyKind ? RowKind.values()[random.nextInt(4)] : RowKind.INSERT, values);
    }
}
