package dev.skiff.storage.datafile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.Vector;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a read may leave out. */
class ReadingLessTest {
    private static final int ROWS = 200_000;
    private static final Field KEY = new Field("key", SimpleType.BIGINT, false);
    private static final Field NOISE = new Field("noise", SimpleType.BIGINT, false);
    private static final Field COLOUR = new Field("colour", StringType.STRING);
    private static final Field RATIO = new Field("ratio", SimpleType.DOUBLE);
    private static final RowType TYPE = RowType.of(KEY, NOISE, COLOUR, RATIO);

    private static Batch rows;
    private static StoredFile parquet;
    private static StoredFile orc;

    @BeforeAll
    static void write(@TempDir Path folder) {
        Random random = new Random(1);
        rows = Batch.ofRows(
                TYPE.types(),
                IntStream.range(0, ROWS)
                        .mapToObj(i -> Arrays.<Object>asList(
                                (long) i,
                                random.nextLong(),
                                i == 1500
                                        ? null
                                        : List.of("amber", "white", i < 100_000 ? "grey" : "pink")
                                                .get(i % 3),
                                i == 7 ? Double.NaN : i / 10.0))
                        .toList());
        Map<String, String> options = Map.of(
                "parquet.page.row.count.limit",
                "1000",
                "parquet.block.row.count.limit",
                "100000",
                "orc.compress.size",
                "4096");
        parquet = StoredFile.write(folder, "parquet", "zstd", options, TYPE, rows);
        orc = StoredFile.write(folder, "orc", "zstd", options, TYPE, rows);
    }

    @Test
    void statisticsNarrowAConditionToPages() {
        Predicate ends = Predicate.or(List.of(
                new Predicate.Comparison(KEY, Predicate.Operator.LESS, 5L),
                new Predicate.In(KEY, List.of(150_500L, 900_000L))));
        assertThat(candidates(parquet, ends)).containsExactly(new RowRange(0, 1000), new RowRange(150_000, 151_000));
        assertThat(candidates(orc, ends)).containsExactly(new RowRange(0, 10_000), new RowRange(150_000, 160_000));
        assertThat(candidates(parquet, new Predicate.IsNull(COLOUR))).containsExactly(new RowRange(1000, 2000));
        assertThat(candidates(parquet, Predicate.and(ends, new Predicate.IsNull(COLOUR))))
                .isEmpty();
    }

    @Test
    void aDictionaryRulesOutItsRowGroup() {
        assertThat(candidates(parquet, new Predicate.Comparison(COLOUR, Predicate.Operator.EQUAL, "pink")))
                .containsExactly(new RowRange(100_000, ROWS));
        assertThat(candidates(parquet, new Predicate.In(COLOUR, List.of("blue", "red"))))
                .isEmpty();
    }

    @Test
    void nanIsAboveEveryMaximum() {
        assertThat(candidates(parquet, new Predicate.Comparison(RATIO, Predicate.Operator.GREATER, 1e9)))
                .containsExactly(new RowRange(0, 100_000));
    }

    @Test
    void tellsTheSizeOfARowBeforeCompression() {
        try (DataFileReader reader = parquet.open()) {
            assertThat(reader.rowBytes()).isBetween(24L, 26L);
        }
    }

    @Test
    void pruningCanBeSwitchedOff() {
        TaskContext plain =
                TaskContext.standalone(TaskContext.Settings.defaults().withDisabled(Set.of(FastPath.PAGE_PRUNING)));
        for (StoredFile file : List.of(parquet, orc)) {
            try (DataFileReader reader = file.open(plain)) {
                assertThat(reader.candidateRows(new Predicate.IsNull(KEY))).containsExactly(new RowRange(0, ROWS));
            }
        }
    }

    @Test
    void rowsInTheMiddleAreFetchedAlone() {
        for (StoredFile file : List.of(parquet, orc)) {
            Tally tally = new Tally();
            try (DataFileReader reader = file.open(StoredFile.CONTEXT.withTally(tally))) {
                Vector read = reader.columns(List.of(NOISE), List.of(new RowRange(54_321, 54_421)))
                        .get(0)
                        .read(54_321, 100);
                assertThat(read.toList())
                        .isEqualTo(rows.column(1).slice(54_321, 100).toList());
            }
            assertThat(tally.get(Tally.Counter.DATA_FILES_OPENED)).isOne();
            assertThat(tally.get(Tally.Counter.BYTES_READ)).isBetween(800L, 8L * ROWS / 8);
        }
    }

    @Test
    void pagesWithoutASelectedRowAreNotFetched() {
        Tally tally = new Tally();
        try (DataFileReader reader = parquet.open(StoredFile.CONTEXT.withTally(tally))) {
            int[] selected = {3, 70_000, 199_999};
            assertThat(parquet.columns(reader).get(1).read(0, selected, 3).toList())
                    .isEqualTo(rows.column(1).gather(selected, 3).toList());
        }
        assertThat(tally.get(Tally.Counter.BYTES_READ)).isLessThan(8L * ROWS / 8);
    }

    @Test
    void batchesOfARowGroupShareTheirDictionary() {
        try (DataFileReader reader = parquet.open()) {
            ColumnReader colours = parquet.columns(reader).get(2);
            DictionaryVector first = (DictionaryVector) colours.read(0, 1400);
            DictionaryVector withNull = (DictionaryVector) colours.read(1400, 1400);
            DictionaryVector later = (DictionaryVector) colours.read(50_000, new int[] {0, 9000}, 2);
            assertThat(later.dictionary()).isSameAs(first.dictionary());
            assertThat(first.mayHaveNulls()).isFalse();
            assertThat(withNull.dictionary().toList()).containsExactly("amber", "white", "grey", null);
        }
    }

    private static List<RowRange> candidates(StoredFile file, Predicate predicate) {
        try (DataFileReader reader = file.open()) {
            return reader.candidateRows(predicate);
        }
    }
}
