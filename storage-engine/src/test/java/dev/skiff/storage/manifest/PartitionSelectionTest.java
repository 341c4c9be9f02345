package dev.skiff.storage.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Match;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.FakeHistory;
import dev.skiff.storage.task.Cache;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionSelectionTest {
    private static final RowType TYPE = new RowType(
            List.of(new Field(0, "day", StringType.STRING, true), new Field(1, "hour", SimpleType.INT, true)));
    private static final TableSchema SCHEMA =
            new TableSchema(0, TYPE, 1, TYPE.names(), List.of(), TableOptions.NONE, null, 0);

    private final Random random = new Random(9);

    @TempDir
    Path folder;

    /** The caches hold the manifest not at all, only encoded, and in either form. */
    @ParameterizedTest
    @ValueSource(longs = {10_000, 1_000_000, 100_000_000})
    void everyFormOfAManifestGivesExactlyTheWantedPartitionsInOrder(long cacheBytes) {
        List<ManifestEntry> entries =
                IntStream.range(0, 2000).mapToObj(this::entry).toList();
        ManifestFile manifest =
                store(cacheBytes).writeManifests(entries, SCHEMA).get(0);
        ManifestStore store = store(cacheBytes);
        for (int round = 0; round < 60; round++) {
            if (round == 30) {
                assertThat(store.read(manifest)).isEqualTo(entries);
            }
            Predicate predicate = predicate(2);
            List<ManifestEntry> found = new ArrayList<>();
            store.forEach(manifest, new PartitionFilter(TYPE, predicate), found::add);
            assertThat(found)
                    .as("%s", predicate)
                    .isEqualTo(entries.stream()
                            .filter(entry -> holds(predicate, entry.partition()))
                            .toList());
        }
    }

    private ManifestStore store(long cacheBytes) {
        return new ManifestStore(new LocalFileIo(), new TablePaths(Location.of(folder)), new Cache(cacheBytes));
    }

    private ManifestEntry entry(int number) {
        BinaryRow partition = BinaryRow.of(
                TYPE.types(),
                Arrays.asList(random.nextInt(9) == 0 ? null : value(0), random.nextInt(9) == 0 ? null : value(1)));
        return ManifestEntry.add(
                new BucketId(partition, 0),
                -1,
                FakeHistory.entry("file-" + number).file());
    }

    private Object value(int column) {
        return column == 0 ? "day " + random.nextInt(20) : (Object) random.nextInt(12);
    }

    private Predicate predicate(int depth) {
        int column = random.nextInt(2);
        Field field = TYPE.field(column);
        Predicate.Operator[] operators = Predicate.Operator.values();
        return switch (random.nextInt(depth == 0 ? 4 : 8)) {
            case 0 -> new Predicate.IsNull(field);
            case 1 -> new Predicate.In(field, List.of(value(column), value(column)));
            case 2, 3 -> new Predicate.Comparison(field, operators[random.nextInt(operators.length)], value(column));
            case 4 -> Predicate.or(List.of(predicate(depth - 1), predicate(depth - 1)));
            default -> Predicate.and(predicate(depth - 1), predicate(depth - 1));
        };
    }

    private static boolean holds(Predicate predicate, BinaryRow partition) {
        return Match.of(predicate, field -> ColumnBounds.exactly(partition.value(field.id(), field.type())))
                != Match.NONE;
    }
}
