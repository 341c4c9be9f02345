package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.function.compare.Comparisons;
import dev.skiff.sql.hash.KeyTable;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.List;

/** The aggregates that are computed from all of a group's rows at once; see {@link CollectedRows.Finisher}. */
record WholeGroups(GroupFunction.Bound function, TaskContext context) {
    FlatVector results(Batch rows, int[] offsets) {
        FlatVector values = rows.column(0).flatten();
        int count = offsets.length - 1;
        return switch ((AggregateFunction) function.function()) {
            case MODE -> modes(values, offsets);
            case STRING_AGG -> joined(rows, offsets);
            case ARRAY_AGG -> new ListVector(function.resultType(), values, offsets, nonEmpty(offsets), count);
            case COLLECT_LIST -> new ListVector(function.resultType(), values, offsets, null, count);
            case COLLECT, COLLECT_SET -> distinctValues(values, offsets);
            case MAP_AGG -> maps(rows, offsets).withValidity(nonEmpty(offsets));
            default -> percentiles(rows, offsets);
        };
    }

    private FlatVector percentiles(Batch rows, int[] offsets) {
        Percentiles out = new Percentiles(function, rows);
        for (int group = 0; group < offsets.length - 1; group++) {
            int start = offsets[group];
            out.append(offsets[group + 1] - start, place -> start + place);
        }
        return out.build();
    }

    private FlatVector modes(FlatVector sorted, int[] offsets) {
        int[] modes = new int[offsets.length - 1];
        for (int group = 0; group < modes.length; group++) {
            modes[group] = OutputColumns.NO_ROW;
            int most = 0;
            int row = offsets[group];
            while (row < offsets[group + 1]) {
                int times = repeats(sorted, row, offsets[group + 1]);
                if (times > most) {
                    most = times;
                    modes[group] = row;
                }
                row += times;
            }
        }
        return OutputColumns.pickOrNull(sorted, modes, 0, modes.length);
    }

    private FlatVector joined(Batch rows, int[] offsets) {
        BytesVector texts = (BytesVector) rows.column(0).flatten();
        BytesVector separators = function.argumentTypes().size() > 1
                ? (BytesVector) rows.column(1).flatten()
                : null;
        byte[] comma = {','};
        BytesVector.Builder out = new BytesVector.Builder(function.resultType(), offsets.length - 1);
        for (int group = 0; group < offsets.length - 1; group++) {
            for (int row = offsets[group]; row < offsets[group + 1]; row++) {
                if (row > offsets[group] && separators == null) {
                    out.extend(comma, 0, 1);
                } else if (row > offsets[group] && separators != null && !separators.isNull(row)) {
                    out.extend(separators.data(), separators.start(row), separators.length(row));
                }
                out.extend(texts.data(), texts.start(row), texts.length(row));
            }
            out.endValue();
        }
        return out.build().withValidity(nonEmpty(offsets));
    }

    private FlatVector distinctValues(FlatVector sorted, int[] offsets) {
        ListVector.Builder out = new ListVector.Builder((ListType) function.resultType(), offsets.length - 1);
        VectorBuilder entries = out.entries();
        for (int group = 0; group < offsets.length - 1; group++) {
            int row = offsets[group];
            while (row < offsets[group + 1]) {
                int times = repeats(sorted, row, offsets[group + 1]);
                if (function.function() == AggregateFunction.COLLECT) {
                    RowVector.Builder pairs = (RowVector.Builder) entries;
                    pairs.field(0).appendRow(sorted, row);
                    ((IntVector.Builder) pairs.field(1)).append(times);
                    pairs.endValue();
                } else {
                    entries.appendRow(sorted, row);
                }
                row += times;
            }
            out.endValue();
        }
        return out.build();
    }

    private FlatVector maps(Batch rows, int[] offsets) {
        Batch keys = Batch.of(OutputColumns.ofInts(CollectedRows.groupsOf(offsets), rows.size()), rows.column(0));
        int[] ids = KeyTable.of(keys.types(), context).inserter().ids(keys);
        int[] firsts = new int[rows.size()];
        int[] mapOffsets = new int[offsets.length];
        int count = 0;
        for (int group = 0; group < offsets.length - 1; group++) {
            for (int row = offsets[group]; row < offsets[group + 1]; row++) {
                if (ids[row] == count) {
                    firsts[count++] = row;
                }
            }
            mapOffsets[group + 1] = count;
        }
        ListType type = (ListType) function.resultType();
        List<FlatVector> pairs =
                List.of(rows.column(0).flatten(), rows.column(1).flatten());
        FlatVector entries = new RowVector(type.entryType(), pairs, null, rows.size()).gather(firsts, count);
        return new ListVector(type, entries, mapOffsets, null, offsets.length - 1);
    }

    private static int repeats(FlatVector sorted, int row, int end) {
        int next = row + 1;
        while (next < end && Comparisons.compareRows(sorted, row, sorted, next) == 0) {
            next++;
        }
        return next - row;
    }

    private static long[] nonEmpty(int[] offsets) {
        long[] bits = Bits.none(offsets.length - 1);
        for (int group = 0; group < offsets.length - 1; group++) {
            bits[group >>> 6] |= (offsets[group + 1] > offsets[group] ? 1L : 0L) << group;
        }
        return bits;
    }
}
