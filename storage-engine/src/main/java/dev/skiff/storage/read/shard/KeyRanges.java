package dev.skiff.storage.read.shard;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.Predicate.Comparison;
import dev.skiff.storage.predicate.Predicate.Operator;
import dev.skiff.storage.read.file.FileCursor;
import dev.skiff.storage.read.file.FilePart;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.UnsortedFiles;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts a section into ranges of keys that can be merged independently, at keys that divide its largest run evenly. */
public final class KeyRanges {
    private final TableFiles table;
    private final TaskContext context;

    public KeyRanges(TableFiles table, TaskContext context) {
        this.table = table;
        this.context = context;
    }

    /** Whether the section's keys can be compared by predicates, and its files entered in the middle. */
    public static boolean canCut(TableFiles table, Section section) {
        return table.keyType().types().stream().noneMatch(type -> type.kind().isApproximate())
                && section.files().stream().allMatch(TableFiles::isSeekable)
                && !UnsortedFiles.anyIn(table.schema(), section.files());
    }

    /** At most so many ranges, in order, that together cover every key. */
    public List<Predicate> cut(Section section, int pieces) {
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
        for (int i = 0; i <= cuts.size(); i++) {
            ranges.add(
                    between(table.keyType(), i == 0 ? null : cuts.get(i - 1), i == cuts.size() ? null : cuts.get(i)));
        }
        return ranges;
    }

    /** The keys from one up to another, which is left out. Null stands for an open end. */
    static Predicate between(RowType keyType, @Nullable List<Object> from, @Nullable List<Object> to) {
        return Predicate.and(
                from == null
                        ? Predicate.always()
                        : beyond(keyType, from, 0, Operator.GREATER, Operator.GREATER_OR_EQUAL),
                to == null ? Predicate.always() : beyond(keyType, to, 0, Operator.LESS, Operator.LESS));
    }

    private List<List<Object>> keysAt(ManifestEntry file, List<Long> rows) {
        try (FileCursor cursor =
                new FileCursor(table, FilePart.whole(file), Predicate.always(), table.keyPositions(), context)) {
            return rows.stream().map(cursor::keyAt).toList();
        }
    }

    /** The keys on one side of a key, compared from the given column on. */
    private static Predicate beyond(
            RowType keyType, List<Object> key, int column, Operator strictly, Operator atLastColumn) {
        Field field = keyType.field(column);
        if (column == key.size() - 1) {
            return new Comparison(field, atLastColumn, key.get(column));
        }
        return Predicate.or(List.of(
                new Comparison(field, strictly, key.get(column)),
                Predicate.and(
                        new Comparison(field, Operator.EQUAL, key.get(column)),
                        beyond(keyType, key, column + 1, strictly, atLastColumn))));
    }
}
