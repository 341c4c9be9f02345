package dev.skiff.storage.read.file;

import dev.skiff.storage.merge.Records;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.schema.RowKind;
import dev.skiff.storage.schema.SystemFields;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** Work on a column of record kinds. */
public final class Kinds {
    /** Passes the records that are rows. */
    public static final RowFilter NOT_RETRACTED = new RowFilter() {
        @Override
        public List<Integer> columns() {
            return List.of(RecordColumns.KIND);
        }

        @Override
        public int select(Batch batch, int[] passed) {
            int[] kinds = ((IntVector) batch.column(0).flatten()).values();
            int count = 0;
            for (int row = 0; row < batch.size(); row++) {
                passed[count] = row;
                count += Records.retracts(kinds[row]) ? 0 : 1;
            }
            return count;
        }
    };

    private static final FlatVector SYMBOLS = Vector.ofList(
            SystemFields.ROW_KIND.type(),
            Arrays.stream(RowKind.values()).map(RowKind::symbol).toList());

    private Kinds() {}

    static Vector inserts(int size) {
        return new ConstantVector(SYMBOLS.slice(Records.INSERT, 1), size);
    }

    public static Vector asText(Vector kinds) {
        int[] codes = ((IntVector) kinds.flatten()).values();
        for (int row = 0; row < kinds.size(); row++) {
            RowKind.ofCode(codes[row]);
        }
        return SYMBOLS.view(codes, kinds.size());
    }
}
