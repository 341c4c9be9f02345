package dev.skiff.storage.merge;

import dev.skiff.storage.schema.RowKind;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;

/**
 * Rows as a primary-key table stores them, each with a sequence number and a kind.
 *
 * @param kinds TINYINT values, as in the files
 */
public record Records(Batch values, LongVector sequences, IntVector kinds) {
    public static final int INSERT = 0;
    public static final int UPDATE_BEFORE = 1;
    public static final int UPDATE_AFTER = 2;
    public static final int DELETE = 3;

    public Records {
        if (sequences.size() != values.size() || kinds.size() != values.size()) {
            throw new IllegalArgumentException("Every record needs one sequence number and one kind");
        }
    }

    /** Whether the kind takes a row back: -U or -D. */
    public static boolean retracts(int kind) {
        return RowKind.isRetraction(kind);
    }

    public static Records concat(List<DataType> types, List<Records> parts) {
        return new Records(
                Batch.concat(types, parts.stream().map(Records::values).toList()),
                (LongVector) Vector.concat(
                        SimpleType.BIGINT,
                        parts.stream().map(Records::sequences).toList()),
                (IntVector) Vector.concat(
                        SimpleType.TINYINT, parts.stream().map(Records::kinds).toList()));
    }

    public int size() {
        return values.size();
    }

    public boolean isRetraction(int row) {
        return retracts(kinds.get(row));
    }

    public Records gather(int[] rows, int count) {
        return new Records(values.gather(rows, count), sequences.gather(rows, count), kinds.gather(rows, count));
    }

    public Records slice(int from, int count) {
        return count == size()
                ? this
                : new Records(values.slice(from, count), sequences.slice(from, count), kinds.slice(from, count));
    }

    public Records withoutRetractions() {
        int[] rows = new int[size()];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            rows[count] = row;
            count += isRetraction(row) ? 0 : 1;
        }
        return count == size() ? this : gather(rows, count);
    }
}
