package dev.skiff.storage.read.shard;

import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Match;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.ReadUnit;
import dev.skiff.storage.read.file.FilePart;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.Levels;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses what to read for the shards that a predicate allows. */
public final class ShardPlanner {
    private final TableFiles table;
    private final Levels levels;
    private final Predicate predicate;
    private final TaskContext context;
    private final BitSet wanted = new BitSet();

    public ShardPlanner(TableFiles table, Levels levels, Predicate predicate, TaskContext context) {
        this.table = table;
        this.levels = levels;
        this.predicate = context.allows(FastPath.FILE_PRUNING) ? predicate : Predicate.always();
        // No switch may change a row's shard.
        this.context = context.withSettings(context.settings().withDisabled(Set.of()));
        for (int shard = 0; shard < ShardLayout.SHARDS; shard++) {
            ColumnBounds only = ColumnBounds.exactly(shard);
            wanted.set(shard, Match.of(this.predicate, ShardReader.boundsOfShard(only)) != Match.NONE);
        }
    }

    /** The units in order, each ended at the first border after so many stored rows. */
    public List<ReadUnit.Sharded> units(long rawRows, long mergedRows) {
        Set<ManifestEntry.Identity> matching = new FileScan(table.state(), predicate, context)
                .sections(levels, table.keepsRecordsWhole()).stream()
                        .flatMap(section -> section.files().stream())
                        .map(ManifestEntry::identity)
                        .collect(Collectors.toSet());
        ShardLayout layout = ShardLayout.of(table, levels, context);
        List<ReadUnit.Sharded> units = new ArrayList<>();
        for (ShardLayout.Place place : layout.places()) {
            Section section = only(place.section(), file -> matching.contains(file.identity()));
            BitSet shards = wanted.get(
                    place.firstShard(), place.firstShard() + place.borders().size() + 1);
            if (!shards.isEmpty() && !section.runs().isEmpty()) {
                Divided divided = new Divided(
                        place,
                        ShardLayout.storedRows(place.section(), table),
                        section,
                        ShardBorder.allIn(place, layout.totalRows(), table, context));
                addUnits(divided, shards, section.merged() ? mergedRows : rawRows, units);
            }
        }
        return units;
    }

    /** A place with the files that may match. Its shards are numbered from 0 here. */
    private record Divided(ShardLayout.Place place, long storedRows, Section matching, List<ShardBorder> borders) {
        long rowsBefore(int shard) {
            if (shard > borders.size()) {
                return storedRows;
            }
            return shard == 0 ? 0 : borders.get(shard - 1).rowsBefore();
        }

        /** Null at either end. */
        @Nullable
        List<Object> start(int shard) {
            return shard == 0 || shard > borders.size()
                    ? null
                    : borders.get(shard - 1).values();
        }
    }

    private void addUnits(Divided divided, BitSet shards, long targetRows, List<ReadUnit.Sharded> units) {
        int last = divided.borders().size();
        for (int from = shards.nextSetBit(0), to; from >= 0 && from <= last; from = shards.nextSetBit(to)) {
            to = from + 1;
            while (to <= last && shards.get(to) && divided.rowsBefore(to) - divided.rowsBefore(from) < targetRows) {
                to++;
            }
            RowRange rows = new RowRange(divided.rowsBefore(from), divided.rowsBefore(to));
            Optional<ReadUnit> unit = divided.matching().merged()
                    ? merge(divided.matching(), divided.start(from), divided.start(to), rows.length())
                    : raw(ShardLayout.sourceOf(divided.matching(), table), rows);
            if (unit.isPresent()) {
                units.add(new ReadUnit.Sharded(
                        unit.get(),
                        divided.place().firstShard() + from,
                        divided.borders().subList(from, to - 1)));
            }
        }
    }

    private static Optional<ReadUnit> raw(RowSource source, RowRange rows) {
        return rows.length() == 0
                ? Optional.empty()
                : Optional.of(new ReadUnit.Raw(List.of(new FilePart(source, rows))));
    }

    private Optional<ReadUnit> merge(
            Section section, @Nullable List<Object> from, @Nullable List<Object> to, long rows) {
        Predicate range = KeyRanges.between(table.keyType(), from, to);
        Section reached = only(section, table.filter(range)::mayMatchKeys);
        return reached.runs().isEmpty() || (from != null && from.equals(to))
                ? Optional.empty()
                : Optional.of(new ReadUnit.Merge(reached, range, rows));
    }

    private static Section only(Section section, java.util.function.Predicate<ManifestEntry> kept) {
        return new Section(
                section.runs().stream()
                        .map(run -> run.stream().filter(kept).toList())
                        .filter(run -> !run.isEmpty())
                        .toList(),
                section.merged());
    }
}
