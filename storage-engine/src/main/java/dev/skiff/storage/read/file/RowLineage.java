package dev.skiff.storage.read.file;

import dev.skiff.storage.format.RowPruner;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.RowRanges;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.schema.SystemFields;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The id and sequence number of a tracked row. A rewritten file stores them; where it does not, the manifest entry tells. */
final class RowLineage {
    private RowLineage() {}

    static boolean isRowId(Field field) {
        return field.id() == SystemFields.ROW_ID.id();
    }

    /** The field of {@link RecordColumns#ROW_ID} or {@link RecordColumns#SEQUENCE}, if the file has it. */
    static @Nullable Field storedField(RowSource source, int column) {
        DataFile file = source.anchor().file();
        Field field = column == RecordColumns.ROW_ID ? SystemFields.ROW_ID : SystemFields.ROW_SEQUENCE;
        boolean stored = file.writeColumns() == null ? file.firstRowId() == null : file.holds(field.name());
        return stored ? field : null;
    }

    /** The stored values, with what the manifest says in place of each NULL. */
    static Vector complete(Vector stored, RowSource source, int column, long firstRow, int @Nullable [] offsets) {
        Long firstId = source.anchor().file().firstRowId();
        boolean ids = column == RecordColumns.ROW_ID;
        if (!stored.mayHaveNulls() || (ids && firstId == null)) {
            return stored;
        }
        long newest = source.files().get(0).file().maxSequenceNumber();
        long start = Objects.requireNonNullElse(firstId, 0L) + firstRow;
        LongVector known = (LongVector) stored.flatten();
        long[] values = new long[stored.size()];
        for (int i = 0; i < values.length; i++) {
            long implied = ids ? start + (offsets == null ? i : offsets[i]) : newest;
            values[i] = known.isNull(i) ? implied : known.get(i);
        }
        return new LongVector(SimpleType.BIGINT, values, null, values.length);
    }

    /** For conditions on ids that follow from the positions. */
    static RowPruner idPruner(RowSource source) {
        RowRange ids = source.anchor().file().rowIds();
        return RowPruner.ofLeaves(RowRanges.between(0, ids.length()), leaf -> {
            List<RowRange> rows = new ArrayList<>();
            List<Object> values = leaf.values();
            if (values != null) {
                values.stream()
                        .map(Long.class::cast)
                        .filter(id -> id >= ids.start() && id < ids.end())
                        .forEach(id -> RowRanges.append(rows, id - ids.start(), id - ids.start() + 1));
            } else if (leaf instanceof Predicate.Comparison comparison) {
                long at = Math.max(ids.start(), Math.min(ids.end() - 1, (Long) comparison.literal()));
                for (RowRange part : List.of(
                        new RowRange(ids.start(), at), new RowRange(at, at + 1), new RowRange(at + 1, ids.end()))) {
                    if (part.length() > 0
                            && comparison.operator().holds(Long.compare(part.start(), (Long) comparison.literal()))) {
                        RowRanges.append(rows, part.start() - ids.start(), part.end() - ids.start());
                    }
                }
            } else {
                RowRanges.append(rows, 0, ids.length());
            }
            return rows;
        });
    }
}
