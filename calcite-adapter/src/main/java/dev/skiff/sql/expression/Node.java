package dev.skiff.sql.expression;

import dev.skiff.sql.expression.Expression.Literal;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A step of one thread's evaluation. Equal expressions share a node. */
abstract class Node {
    private static final Node[] NO_INPUTS = {};

    /** The nodes whose values this one needs for all of its rows. The {@link EvaluatedRows} computes them beforehand. */
    final Node[] inputs;

    /** Whether it can never fail and takes so little time that leaving out a few rows would cost more than it saves. */
    final boolean cheap;

    /** How many conditional steps lie inside each other here. Only these use the Java stack. */
    final int nesting;

    /** Whether its value is wanted more than once, and so worth keeping. */
    boolean shared;

    /** Whether the compiler has met a use of it. */
    boolean used;

    Node(boolean cheap, List<Node> inputs) {
        this.inputs = inputs.toArray(NO_INPUTS);
        this.cheap = cheap && allCheap(inputs);
        this.nesting = deepest(inputs);
    }

    /** A node that decides for itself which rows each of its parts is evaluated for. */
    Node(List<Node> parts) {
        this.inputs = NO_INPUTS;
        this.cheap = allCheap(parts);
        this.nesting = deepest(parts) + 1;
    }

    abstract Vector compute(Vector[] inputValues, EvaluatedRows frame);

    /** A bit for each row in which this condition has the wanted value, so is not NULL. The caller may change the array. */
    final long[] rowsWhere(boolean wanted, EvaluatedRows frame) {
        return shared ? Truth.rowsWhere(wanted, frame.valueOf(this)) : select(wanted, frame);
    }

    /** As {@link #rowsWhere}, for a node whose value nobody else wants: it need not tell the other two values apart. */
    long[] select(boolean wanted, EvaluatedRows frame) {
        return Truth.rowsWhere(wanted, frame.valueOf(this));
    }

    private static boolean allCheap(List<Node> nodes) {
        for (Node node : nodes) {
            if (!node.cheap) {
                return false;
            }
        }
        return true;
    }

    private static int deepest(List<Node> nodes) {
        int deepest = 0;
        for (Node node : nodes) {
            deepest = Math.max(deepest, node.nesting);
        }
        return deepest;
    }

    /** A column of the batch. */
    static final class Input extends Node {
        final int column;

        Input(int column) {
            super(true, List.of());
            this.column = column;
        }

        @Override
        Vector compute(Vector[] inputValues, EvaluatedRows frame) {
            return frame.valueOf(this);
        }
    }

    /** A literal. */
    static final class Constant extends Node {
        private final Literal literal;
        private @Nullable ConstantVector value;

        Constant(Literal literal) {
            super(true, List.of());
            this.literal = literal;
        }

        Literal literal() {
            return literal;
        }

        @Override
        Vector compute(Vector[] inputValues, EvaluatedRows frame) {
            value = value == null
                    ? ConstantVector.of(literal.type(), literal.value(), frame.size())
                    : value.withSize(frame.size());
            return value;
        }
    }
}
