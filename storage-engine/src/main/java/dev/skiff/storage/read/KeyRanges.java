package dev.skiff.storage.read;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.Predicate.Comparison;
import dev.skiff.storage.predicate.Predicate.Operator;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Cuts a section into ranges of keys that can be merged independently, at keys that divide its largest run evenly. */
final class KeyRanges {
    private final TableFiles table;
    private final TaskContext context;

    KeyRanges(TableFiles table, TaskContext context) {
        this.table = table;
        this.context = context;
    }

    /** Whether the section's keys can be compared by predicates, and its files entered in the middle. */
    boolean canCut(Section section) {
        return table.keyType().types().stream().noneMatch(type -> type.kind().isApproximate())
                && section.files().stream().allMatch(TableFiles::isSeekable);
    }

    /** At most so many ranges, in order, that together cover every key. */
    List<Predicate> cut(Section section, int pieces) {
        List<ManifestEntry> run = Collections.max(section.runs(), Comparator.comparingLong(Section::storedRows));
        long rowsPerPiece = Section.storedRows(run) / pieces + 1;
        List<List<Object>> cuts = new ArrayList<>();
        long nextCut = rowsPerPiece;
        for (ManifestEntry file : run) {
            List<Long> rows = new ArrayList<>();
            for (; nextCut < file.file().rowCount(); nextCut += rowsPerPiece) {
                rows.add(nextCut);
            }
            nextCut -= file.file().rowCount();
            cuts.addAll(keysAt(file, rows));
        }
        List<Predicate> ranges = new ArrayList<>();
        Predicate lower = Predicate.always();
        for (List<Object> cut : cuts) {
            ranges.add(Predicate.and(lower, beyond(cut, 0, Operator.LESS, Operator.LESS)));
            lower = beyond(cut, 0, Operator.GREATER, Operator.GREATER_OR_EQUAL);
        }
        ranges.add(lower);
        return ranges;
    }

    private List<List<Object>> keysAt(ManifestEntry file, List<Long> rows) {
        try (FileCursor cursor =
                new FileCursor(table, FilePart.whole(file), Predicate.always(), table.keyPositions(), context)) {
            return rows.stream()
                    .map(row -> table.keyPositions().stream()
                            .map(column -> Objects.requireNonNull(
                                    cursor.read(column, row, null, 1).getObject(0)))
                            .toList())
                    .toList();
        }
    }

    /** The keys on one side of a key, compared from the given column on. */
    private Predicate beyond(List<Object> key, int column, Operator strictly, Operator atLastColumn) {
        Field field = table.keyType().field(column);
        if (column == key.size() - 1) {
            return new Comparison(field, atLastColumn, key.get(column));
        }
        return Predicate.or(List.of(
                new Comparison(field, strictly, key.get(column)),
                Predicate.and(
                        new Comparison(field, Operator.EQUAL, key.get(column)),
                        beyond(key, column + 1, strictly, atLastColumn))));
    }
}
