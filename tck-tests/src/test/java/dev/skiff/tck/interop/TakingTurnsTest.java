package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.RowText;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.ReadBuilder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Skiff and Paimon's writer change one table in turns, and after each change Paimon must read what a list predicts. */
class TakingTurnsTest {
    private static final String KEYED = "primary-key=p,k bucket=2";
    private static final String SUMS =
            " merge-engine=aggregation fields.n.aggregate-function=sum" + " aggregation.remove-record-on-delete=true";
    private static final String VECTORS = " deletion-vectors.enabled=true";

    @TempDir
    Path warehouse;

    private final Random random = new Random(11);
    private final List<Row> model = new ArrayList<>();

    private record Row(int p, int k, int n, String s) {
        String sql() {
            return "(%d, %d, %d, '%s')".formatted(p, k, n, s);
        }

        String text() {
            return RowText.of(List.of(p, k, n, s));
        }
    }

    static Stream<String> tables() {
        return Stream.of(
                "bucket=-1",
                "bucket=2 bucket-key=k",
                "bucket=-1" + VECTORS,
                "bucket=2 bucket-key=k deletion-vectors.bitmap64=true" + VECTORS,
                KEYED,
                KEYED + " data-file.thin-mode=true metadata.stats-mode=counts fields.s.stats-mode=full",
                KEYED + " file.format.per.level=0:avro,2:orc file.compression.per.level=0:snappy",
                KEYED + " bucket-function.type=mod sequence.field=n",
                KEYED + VECTORS,
                KEYED + " deletion-vectors.bitmap64=true sequence.field=n" + VECTORS,
                KEYED + SUMS,
                KEYED + SUMS + VECTORS,
                KEYED + SUMS + " changelog-producer=lookup",
                KEYED + " merge-engine=first-row",
                KEYED + " merge-engine=partial-update changelog-producer=full-compaction",
                "primary-key=p,k dynamic-bucket.target-row-num=8",
                "primary-key=k dynamic-bucket.target-row-num=8",
                "primary-key=k" + VECTORS);
    }

    @ParameterizedTest
    @MethodSource("tables")
    void paimonReadsWhatEitherWrote(String options) throws Exception {
        try (Skiff skiff = Skiff.open(warehouse);
                Paimon paimon = Paimon.open(warehouse)) {
            skiff.execute("CREATE TABLE t (p INT, k INT, n INT, s STRING) PARTITIONED BY (p) WITH ("
                    + Stream.of((options + " num-sorted-run.compaction-trigger=3").split(" "))
                            .map(option -> "'" + option.replace("=", "' = '") + "'")
                            .collect(Collectors.joining(", "))
                    + ")");
            Table table = paimon.table("t");
            for (int step = 0; step < 14; step++) {
                change(step, options, skiff, paimon);
                assertThat(Paimon.rows(table)).as("after step %d", step).isEqualTo(expected(row -> true));
            }
            assertThat(skiff.query("SELECT * FROM t")).containsExactlyInAnyOrderElementsOf(expected(row -> true));
            String sought = model.get(0).s();
            assertThat(rowsWith(table, sought))
                    .containsAll(expected(row -> row.s().equals(sought)));
        }
    }

    private void change(int step, String options, Skiff skiff, Paimon paimon) throws Exception {
        boolean replaces = !options.contains("aggregation") && !options.contains("first-row");
        int remainder = random.nextInt(5);
        if (step % 5 == 2 && replaces) {
            skiff.execute("UPDATE t SET n = n + 1 WHERE MOD(k, 5) = " + remainder);
            model.replaceAll(row -> row.k() % 5 == remainder ? new Row(row.p(), row.k(), row.n() + 1, row.s()) : row);
        } else if (step % 5 == 4 && !options.contains("first-row") && !options.contains("partial-update")) {
            skiff.execute("DELETE FROM t WHERE MOD(k, 5) = " + remainder);
            model.removeIf(row -> row.k() % 5 == remainder);
        } else if (step == 10) {
            skiff.execute("CALL sys.compact(`table` => 'default.t', partitions => 'p=1')");
        } else {
            List<Row> rows = IntStream.range(0, step == 0 ? 60 : 8)
                    .mapToObj(i -> new Row(
                            random.nextInt(2),
                            random.nextInt(30),
                            step * 100 + i,
                            "a text past the length of statistics " + random.nextInt(9)))
                    .toList();
            // Paimon's batch writer leaves the choice of a dynamic bucket to its engine.
            if (step % 3 == 0 && step > 0 && (options.contains("bucket=") || !options.contains("primary-key"))) {
                paimon.write(
                        paimon.table("t"),
                        rows.stream()
                                .map(row -> GenericRow.of(row.p(), row.k(), row.n(), BinaryString.fromString(row.s())))
                                .toList());
            } else {
                skiff.execute(
                        "INSERT INTO t VALUES " + rows.stream().map(Row::sql).collect(Collectors.joining(", ")));
            }
            rows.forEach(row -> insert(row, options));
        }
    }

    private void insert(Row row, String options) {
        Row old = model.stream()
                .filter(other -> options.contains("primary-key") && other.k() == row.k())
                .filter(other -> other.p() == row.p() || options.contains("primary-key=k"))
                .findFirst()
                .orElse(null);
        if (old == null) {
            model.add(row);
        } else if (!options.contains("first-row")) {
            int n = options.contains("aggregation") ? old.n() + row.n() : row.n();
            model.set(model.indexOf(old), new Row(row.p(), row.k(), n, row.s()));
        }
    }

    private List<String> expected(Predicate<Row> filter) {
        return model.stream().filter(filter).map(Row::text).sorted().toList();
    }

    /** What is left after Paimon has skipped files by the statistics that Skiff wrote. */
    private static List<String> rowsWith(Table table, String text) throws Exception {
        ReadBuilder read = table.newReadBuilder()
                .withFilter(new PredicateBuilder(table.rowType()).equal(3, BinaryString.fromString(text)));
        List<String> rows = new ArrayList<>();
        read.newRead()
                .createReader(read.newScan().plan())
                .forEachRemaining(row -> rows.add(Paimon.text(row, table.rowType())));
        return rows;
    }
}
