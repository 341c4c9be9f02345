package dev.skiff.storage.read.shard;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.file.FileCursor;
import dev.skiff.storage.read.file.FilePart;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Scalars;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * About how a section's records are spread over its keys, in all its runs. Every task that reads a share of the section
 * works this out again, so it comes from the manifests and the files' page indexes wherever those say enough.
 */
final class KeyDistribution {
    /** A file is opened if it has more than this part of the table, or if its footer is a trifle beside it. */
    private static final int LARGE_PART = 64;

    private static final long LARGE_BYTES = 16 << 20;
    /** An index is too coarse if a page has more than this part of the table. */
    private static final int COARSEST_PART = 16;

    private static final int MOST_KEYS_READ = 256;

    private final TableFiles table;
    private final long totalRows;
    private final TaskContext context;
    private final List<ShardBorder> steps = new ArrayList<>();
    private final long sectionRows;

    /** Consecutive rows of one file, from a key up to another. */
    private record Stretch(List<Object> from, List<Object> to, long rows) {}

    KeyDistribution(TableFiles table, Section section, long totalRows, TaskContext context) {
        this.table = table;
        this.totalRows = totalRows;
        this.context = context;
        sectionRows = section.storedRows();
        List<Stretch> stretches = context.map(section.files(), this::stretches).stream()
                .flatMap(List::stream)
                .toList();
        List<List<Object>> keys = List.copyOf(stretches.stream()
                .map(Stretch::from)
                .collect(Collectors.toCollection(() -> new TreeSet<>(KeyDistribution::compare))));
        // Each stretch shares its rows equally among the steps that it covers.
        double[] changes = new double[keys.size() + 1];
        for (Stretch stretch : stretches) {
            int first = Collections.binarySearch(keys, stretch.from(), KeyDistribution::compare);
            int found = Collections.binarySearch(keys, stretch.to(), KeyDistribution::compare);
            int end = Math.max(first + 1, found < 0 ? -found - 1 : found);
            changes[first] += (double) stretch.rows() / (end - first);
            changes[end] -= (double) stretch.rows() / (end - first);
        }
        double rowsInStep = 0;
        double before = 0;
        for (int i = 0; i < keys.size(); i++) {
            steps.add(new ShardBorder(keys.get(i), Math.round(before)));
            rowsInStep += changes[i];
            before += rowsInStep;
        }
    }

    /** For each of some ascending counts, the known key with most nearly so many records before it, if that is not the end. */
    List<ShardBorder> nearest(List<Long> counts) {
        List<ShardBorder> borders = new ArrayList<>();
        int step = 0;
        for (long count : counts) {
            while (step < steps.size() && rowsBefore(step + 1) - count < count - rowsBefore(step)) {
                step++;
            }
            if (step < steps.size()) {
                borders.add(steps.get(step));
            }
        }
        return borders;
    }

    private long rowsBefore(int step) {
        return step < steps.size() ? steps.get(step).rowsBefore() : sectionRows;
    }

    private List<Stretch> stretches(ManifestEntry file) {
        List<Object> from = values(file.file().minKey());
        List<Object> last = values(file.file().maxKey());
        long start = 0;
        List<Stretch> stretches = new ArrayList<>();
        for (Map.Entry<Long, List<Object>> mark : keysByRow(file).entrySet()) {
            // The least values of several columns need not come from one row, and so need not ascend.
            if (compare(from, mark.getValue()) < 0 && compare(mark.getValue(), last) <= 0) {
                stretches.add(new Stretch(from, mark.getValue(), mark.getKey() - start));
                from = mark.getValue();
                start = mark.getKey();
            }
        }
        stretches.add(new Stretch(from, last, file.file().rowCount() - start));
        return stretches;
    }

    private NavigableMap<Long, List<Object>> keysByRow(ManifestEntry file) {
        long rows = file.file().rowCount();
        NavigableMap<Long, List<Object>> keys = new TreeMap<>();
        if (rows <= totalRows / LARGE_PART && file.file().fileSize() <= LARGE_BYTES) {
            return keys;
        }
        try (FileCursor cursor =
                new FileCursor(table, FilePart.whole(file), Predicate.always(), table.keyPositions(), context)) {
            addPageStarts(table.keyPositions().stream().map(cursor::minimums).toList(), keys);
            if (rows / Math.max(1, Set.copyOf(keys.values()).size()) > totalRows / COARSEST_PART) {
                keys.clear();
                long distance = totalRows / MOST_KEYS_READ + 1;
                for (long row = distance; row < rows; row += distance) {
                    keys.put(row, cursor.keyAt(row));
                }
            }
        }
        return keys;
    }

    private static void addPageStarts(List<NavigableMap<Long, Object>> columns, Map<Long, List<Object>> keys) {
        for (NavigableMap<Long, Object> pages : columns) {
            for (long row : pages.keySet()) {
                List<Object> key = columns.stream()
                        .flatMap(column -> Stream.ofNullable(column.floorEntry(row)))
                        .map(Map.Entry::getValue)
                        .toList();
                if (key.size() == columns.size()) {
                    keys.put(row, key);
                }
            }
        }
    }

    private List<Object> values(BinaryRow key) {
        return key.values(table.keyType().types()).stream()
                .<Object>map(Objects::requireNonNull)
                .toList();
    }

    private static int compare(List<Object> left, List<Object> right) {
        int order = 0;
        for (int i = 0; i < left.size() && order == 0; i++) {
            order = Scalars.compare(left.get(i), right.get(i));
        }
        return order;
    }
}
