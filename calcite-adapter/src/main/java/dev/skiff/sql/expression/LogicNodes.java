package dev.skiff.sql.expression;

import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;

/** NOT and IS NULL, which need no more than bits. */
final class LogicNodes {
    private LogicNodes() {}

    /** NOT. */
    static final class Negation extends Node {
        private final Node operand;

        Negation(Node operand) {
            super(List.of(operand));
            this.operand = operand;
        }

        @Override
        long[] select(boolean wanted, EvaluatedRows frame) {
            return operand.rowsWhere(!wanted, frame);
        }

        @Override
        Vector compute(Vector[] inputValues, EvaluatedRows frame) {
            BooleanVector values = (BooleanVector) frame.valueOf(operand).flatten();
            return new BooleanVector(Truth.not(values.bits(), frame.size()), values.validity(), frame.size());
        }
    }

    /** IS NULL. */
    static final class NullTest extends Node {
        NullTest(Node input) {
            super(true, List.of(input));
        }

        @Override
        Vector compute(Vector[] inputValues, EvaluatedRows frame) {
            return new BooleanVector(Truth.nullRows(inputValues[0]), null, frame.size());
        }
    }
}
