package dev.skiff.storage.scan;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.RowRanges;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.schema.DedicatedColumns;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The rows of one data file, or under data evolution of several that share a range of row ids and hold different columns.
 *
 * @param anchor the oldest ordinary file, which stands for the rows: positions and the deletion vector are its own
 * @param files all of them: the ordinary ones from the newest down, and then likewise those of BLOBs and vectors
 */
public record RowSource(ManifestEntry anchor, List<ManifestEntry> files) {
    public static RowSource of(ManifestEntry file) {
        return new RowSource(file, List.of(file));
    }

    /** The sources that these files make up. Under data evolution no file of a source may be missing. */
    public static List<RowSource> allOf(TableSchema schema, List<ManifestEntry> files) {
        if (!RowTracking.spreadsRows(schema)) {
            return files.stream().map(RowSource::of).toList();
        }
        List<RowSource> sources = new ArrayList<>();
        for (List<ManifestEntry> bucket : FileScan.byBucket(files).values()) {
            overlapping(bucket).forEach(group -> sources.add(zip(group)));
        }
        return sources;
    }

    /** The files in groups whose row ids overlap, in the order of the ids. */
    public static List<List<ManifestEntry>> overlapping(List<ManifestEntry> files) {
        List<ManifestEntry> sorted = new ArrayList<>(files);
        sorted.sort(Comparator.comparingLong(entry -> rowIds(entry).start()));
        List<List<ManifestEntry>> groups = new ArrayList<>();
        long end = Long.MIN_VALUE;
        for (ManifestEntry entry : sorted) {
            RowRange ids = rowIds(entry);
            if (ids.start() >= end) {
                groups.add(new ArrayList<>());
            }
            groups.get(groups.size() - 1).add(entry);
            end = Math.max(end, ids.end());
        }
        return groups;
    }

    /** Whether files with overlapping ids make a source: the ordinary ones have one range, and the others lie within it. */
    public static boolean linesUp(List<ManifestEntry> group) {
        List<RowRange> ranges = group.stream()
                .filter(entry -> !entry.file().isDedicated())
                .map(RowSource::rowIds)
                .distinct()
                .toList();
        return ranges.size() == 1
                && group.stream()
                        .map(RowSource::rowIds)
                        .allMatch(ids -> ids.start() >= ranges.get(0).start()
                                && ids.end() <= ranges.get(0).end());
    }

    /** Of the named files, those in whose source, on either side, all the files are named. */
    public static Set<String> wholeAmong(
            Set<String> names, TableSchema schema, List<ManifestEntry> before, List<ManifestEntry> after) {
        Set<String> whole = new HashSet<>(names);
        for (List<ManifestEntry> side :
                RowTracking.spreadsRows(schema) ? List.of(before, after) : List.<List<ManifestEntry>>of()) {
            for (RowSource source : allOf(schema, side)) {
                List<String> members = source.files().stream()
                        .map(entry -> entry.file().fileName())
                        .toList();
                if (!names.containsAll(members)) {
                    members.forEach(whole::remove);
                }
            }
        }
        return whole;
    }

    /** The row ids that these files have, as runs that do not touch. */
    public static List<RowRange> idsOf(List<ManifestEntry> files) {
        return RowRanges.union(files.stream().map(RowSource::rowIds).toList(), List.of());
    }

    public static List<ManifestEntry> filesOf(List<RowSource> sources) {
        return sources.stream().flatMap(source -> source.files().stream()).toList();
    }

    /** The rows that these files store, each counted once. */
    static long countRows(TableSchema schema, List<ManifestEntry> files) {
        return allOf(schema, files).stream().mapToLong(RowSource::rowCount).sum();
    }

    /** Deleted rows count. */
    public long rowCount() {
        return anchor.file().rowCount();
    }

    public List<ManifestEntry> ordinaryFiles() {
        return files.stream().filter(entry -> !entry.file().isDedicated()).toList();
    }

    /**
     * The files that give a column its values: the newest ordinary one that holds it, or else all the dedicated ones that do.
     * With none, the column is NULL.
     */
    public List<ManifestEntry> holders(Field column, TableState state) {
        List<ManifestEntry> holders = new ArrayList<>();
        for (ManifestEntry entry : files) {
            if (entry.file().positionOf(column, state.schemaOf(entry)) >= 0) {
                holders.add(entry);
                if (!entry.file().isDedicated()) {
                    break;
                }
            }
        }
        return holders;
    }

    /**
     * Whether an ordinary file has a column that the options have since given files of its own. Readers prefer the ordinary
     * file, so such a source can be neither compacted nor given new values for it.
     */
    public boolean hasMisplacedColumn(TableState state) {
        return state.schema().rowType().fields().stream()
                .filter(column -> DedicatedColumns.contains(column, state.schema()))
                .flatMap(column -> holders(column, state).stream())
                .anyMatch(entry -> !entry.file().isDedicated());
    }

    private static RowSource zip(List<ManifestEntry> group) {
        Comparator<DataFile> age = Comparator.<DataFile, Boolean>comparing(file -> !file.isDedicated())
                .thenComparingLong(DataFile::maxSequenceNumber)
                .thenComparing(DataFile::fileName);
        List<ManifestEntry> files = new ArrayList<>(group);
        files.sort(Comparator.comparing(ManifestEntry::file, age.reversed()));
        if (!linesUp(files)) {
            throw new SkiffException(
                    ErrorCode.CORRUPT_FILE,
                    "The row ids of the data file " + files.get(0).file().fileName()
                            + " do not line up with those of the table's other files");
        }
        long ordinary =
                files.stream().filter(entry -> !entry.file().isDedicated()).count();
        return new RowSource(files.get((int) ordinary - 1), List.copyOf(files));
    }

    private static RowRange rowIds(ManifestEntry entry) {
        if (entry.file().firstRowId() == null) {
            throw new SkiffException(
                    ErrorCode.CORRUPT_FILE,
                    "The data file " + entry.file().fileName() + " has no first row id, which '" + RowTracking.EVOLUTION
                            + "' needs");
        }
        return entry.file().rowIds();
    }
}
