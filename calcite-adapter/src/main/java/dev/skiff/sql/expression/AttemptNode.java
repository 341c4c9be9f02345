package dev.skiff.sql.expression;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * TRY. A vector is computed as a whole or not at all, so the rows that fail are found by trying runs of rows: half as many after
 * a failure, and twice as many after a success. That is linear work, and one attempt for each row where all of them fail.
 */
final class AttemptNode extends Node {
    private final DataType type;
    private final Node input;

    AttemptNode(DataType type, Node input) {
        super(List.of(input));
        this.type = type;
        this.input = input;
    }

    @Override
    Vector compute(Vector[] inputValues, EvaluatedRows frame) {
        Vector whole = attempt(frame);
        if (whole != null) {
            return whole;
        }
        VectorBuilder results = VectorBuilder.of(type, frame.size());
        int run = Math.max(1, frame.size() / 2);
        while (results.size() < frame.size()) {
            run = Math.min(run, frame.size() - results.size());
            Vector values = attempt(frame.slice(results.size(), run));
            if (values != null) {
                results.append(values);
                run *= 2;
            } else if (run == 1) {
                results.appendNull();
            } else {
                run /= 2;
            }
        }
        return results.build();
    }

    /** Null if a row's values make it fail. */
    private @Nullable Vector attempt(EvaluatedRows rows) {
        try {
            return rows.valueOf(input);
        } catch (SkiffException e) {
            if (!e.code().blamesValue()) {
                throw e;
            }
            return null;
        }
    }
}
