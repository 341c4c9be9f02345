package dev.skiff.storage.read.shard;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.Levels;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Lays a table's rows end to end and divides the line into {@link #SHARDS} equal lengths. Only the manifests decide, so
 * that processes which share nothing but the snapshot agree on every row.
 *
 * @param totalRows the length of the line
 */
public record ShardLayout(List<Place> places, long totalRows) {
    public static final int SHARDS = 1024;
    /** The rows of a Parquet page, and of two groups in ORC, unless the table says otherwise. */
    static final int PAGE_ROWS = 20_000;
    /** Below this, the dictionaries and blocks that both sides of a border fetch can be much of a file. */
    private static final long SMALL_BYTES = 32 << 20;

    /**
     * The files of one source that is read raw, or one section that is merged.
     *
     * @param borders how many rows come before each further shard, of a file's that are not deleted or of all a section's records
     */
    record Place(Section section, int firstShard, List<Long> borders) {}

    static ShardLayout of(TableFiles table, Levels levels, TaskContext context) {
        List<Section> sections = new ArrayList<>();
        for (Section section :
                new FileScan(table.state(), Predicate.always(), context).sections(levels, table.keepsRecordsWhole())) {
            if (section.merged()) {
                sections.add(section);
            } else {
                table.sources(section.files()).forEach(source -> sections.add(Section.raw(source.files())));
            }
        }
        // A hint can change the order in which partitions are listed.
        sections.sort(Comparator.comparing(
                section -> section.runs().get(0).get(0).partition(),
                BinaryRow.comparator(table.schema().partitionType().types())));
        long total =
                sections.stream().mapToLong(section -> rowsOf(section, table)).sum();
        List<Place> places = new ArrayList<>();
        long start = 0;
        int shard = 0;
        for (Section section : sections) {
            long rows = rowsOf(section, table);
            long leeway = leeway(section, total, table);
            int firstShard = shard;
            List<Long> borders = new ArrayList<>();
            for (; shard + 1 < SHARDS; shard++) {
                long before = total * (shard + 1) / SHARDS - start;
                if (before <= leeway && before <= rows - before) {
                    firstShard++;
                } else if (rows - before > leeway) {
                    borders.add(before);
                } else {
                    break;
                }
            }
            places.add(new Place(section, firstShard, borders));
            start += rows;
        }
        return new ShardLayout(places, total);
    }

    /**
     * How far a border may move to the end of a file, section or page. Inside a page, both its neighbours would fetch
     * that page of each run; and to enter an Avro file, both must go through all of it.
     */
    static long leeway(Section section, long totalRows, TableFiles table) {
        if (section.merged() && !KeyRanges.canCut(table, section)) {
            return Long.MAX_VALUE;
        }
        long most = totalRows / 32;
        if (!TableFiles.isSeekable(section.runs().get(0).get(0))) {
            return most;
        }
        long bytes = section.files().stream()
                .mapToLong(file -> file.file().fileSize())
                .sum();
        long pages = (long) section.runs().size() * PAGE_ROWS / 2;
        return Math.min(most, bytes < SMALL_BYTES ? Math.max(pages, most / 2) : pages);
    }

    private static long rowsOf(Section section, TableFiles table) {
        return storedRows(section, table)
                - (section.merged()
                        ? 0
                        : table.state().deletedRows(sourceOf(section, table).anchor()));
    }

    static long storedRows(Section place, TableFiles table) {
        return place.merged() ? place.storedRows() : sourceOf(place, table).rowCount();
    }

    static RowSource sourceOf(Section rawPlace, TableFiles table) {
        return table.sources(rawPlace.files()).get(0);
    }
}
