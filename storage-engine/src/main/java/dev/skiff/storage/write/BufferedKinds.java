package dev.skiff.storage.write;

import dev.skiff.storage.merge.Records;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The extra last column of a primary-key table's buffered rows: each one's {@code RowKind} code, and whether it is meant
 * for only one of the data file and the input changelog.
 */
public final class BufferedKinds {
    /** An image of an old row, which the merge engine must not see. */
    public static final int LOG_ONLY = 4;

    public static final int STORE_ONLY = 8;

    public static final int CODE = 3;

    private BufferedKinds() {}

    static Batch attach(Batch rows, int kind) {
        return attach(rows, ConstantVector.of(SimpleType.TINYINT, kind, rows.size()));
    }

    /** The records as buffered rows, with the given flags. */
    public static Batch attach(Records records, int flags) {
        int[] kinds = new int[records.size()];
        Arrays.setAll(kinds, row -> records.kinds().get(row) | flags);
        return attach(records.values(), vector(kinds));
    }

    public static Batch attach(Batch rows, Vector kinds) {
        List<Vector> columns = new ArrayList<>(rows.columns());
        columns.add(kinds);
        return new Batch(columns, rows.size());
    }

    public static int[] of(Batch buffered) {
        return ((IntVector) buffered.column(buffered.columnCount() - 1).flatten()).values();
    }

    public static Batch values(Batch buffered) {
        return new Batch(buffered.columns().subList(0, buffered.columnCount() - 1), buffered.size());
    }

    public static IntVector vector(int[] kinds) {
        return new IntVector(SimpleType.TINYINT, kinds, null, kinds.length);
    }
}
