package dev.skiff.storage.format.orc;

import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.RowVector;
import java.time.Instant;
import org.apache.orc.storage.common.type.HiveDecimal;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.MultiValuedColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;

/** Fills ORC's column vectors from ours. */
record ToOrc(OrcTimestamps timestamps) {
    void fill(ColumnVector target, FlatVector source) {
        int size = source.size();
        target.ensureSize(size, false);
        target.isRepeating = false;
        target.noNulls = true;
        for (int row = 0; row < size; row++) {
            target.isNull[row] = source.isNull(row);
            target.noNulls &= !target.isNull[row];
        }
        if (target instanceof LongColumnVector numbers) {
            fillIntegers(numbers.vector, source);
        } else if (target instanceof DoubleColumnVector numbers) {
            System.arraycopy(((DoubleVector) source).values(), 0, numbers.vector, 0, size);
        } else if (target instanceof StructColumnVector struct) {
            for (int i = 0; i < struct.fields.length; i++) {
                fill(struct.fields[i], ((RowVector) source).extract(i));
            }
        } else if (target instanceof MultiValuedColumnVector lists) {
            fillLists(lists, (ListVector) source);
        } else {
            for (int row = 0; row < size; row++) {
                if (!target.isNull[row]) {
                    setValue(target, source, row);
                }
            }
        }
    }

    private static void fillIntegers(long[] target, FlatVector source) {
        long divisor = source.type().kind() == TypeKind.TIME ? 1_000_000 : 1;
        for (int row = 0; row < source.size(); row++) {
            if (source instanceof IntVector ints) {
                target[row] = ints.get(row);
            } else if (source instanceof LongVector longs) {
                target[row] = divisor == 1 ? longs.get(row) : longs.get(row) / divisor;
            } else {
                target[row] = ((BooleanVector) source).get(row) ? 1 : 0;
            }
        }
    }

    private void setValue(ColumnVector target, FlatVector source, int row) {
        if (source instanceof BytesVector strings) {
            ((BytesColumnVector) target).setRef(row, strings.data(), strings.start(row), strings.length(row));
        } else if (source.type() instanceof TimestampType type) {
            Instant value = source instanceof LongVector micros
                    ? Timestamps.ofMicros(micros.get(row))
                    : Timestamps.ofNanos(((Int128Vector) source).getBigInteger(row));
            timestamps.set((TimestampColumnVector) target, row, type, value);
        } else {
            int scale = ((DecimalType) source.type()).scale();
            ((DecimalColumnVector) target)
                    .vector[row].set(HiveDecimal.create(((Int128Vector) source).getBigInteger(row), scale));
        }
    }

    private void fillLists(MultiValuedColumnVector target, ListVector source) {
        int first = source.start(0);
        for (int row = 0; row < source.size(); row++) {
            target.offsets[row] = (long) source.start(row) - first;
            target.lengths[row] = source.length(row);
        }
        target.childCount = source.start(source.size()) - first;
        FlatVector entries = source.entries().slice(first, target.childCount);
        if (target instanceof MapColumnVector maps) {
            fill(maps.keys, ((RowVector) entries).field(0));
            fill(maps.values, ((RowVector) entries).field(1));
        } else {
            fill(((ListColumnVector) target).child, entries);
        }
    }
}
