package dev.skiff.sql.expression;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** TRY. A vector is computed as a whole or not at all, so the rows that fail are found by halving. */
final class AttemptNode extends Node {
    /** The class of SQLSTATEs that blame a value, as opposed to the statement or the machine. */
    private static final String DATA_EXCEPTION = "22";

    private final DataType type;
    private final Node input;

    AttemptNode(DataType type, Node input) {
        super(List.of(input));
        this.type = type;
        this.input = input;
    }

    @Override
    Vector compute(Vector[] inputValues, EvaluatedRows frame) {
        List<Vector> parts = new ArrayList<>();
        attempt(frame, parts);
        return parts.size() == 1 ? parts.get(0) : Vector.concat(type, parts);
    }

    private void attempt(EvaluatedRows frame, List<Vector> parts) {
        try {
            parts.add(frame.valueOf(input));
            return;
        } catch (SkiffException e) {
            if (!e.code().sqlState().startsWith(DATA_EXCEPTION)) {
                throw e;
            }
        }
        int size = frame.size();
        if (size == 1) {
            parts.add(ConstantVector.of(type, null, 1));
            return;
        }
        long[] firstHalf = Bits.none(size);
        for (int row = 0; row < size / 2; row++) {
            Bits.set(firstHalf, row);
        }
        attempt(frame.narrow(firstHalf, size / 2), parts);
        attempt(frame.narrow(Truth.not(firstHalf, size), size - size / 2), parts);
    }
}
