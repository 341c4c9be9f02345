package dev.skiff.sql.expression;

import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows that are being evaluated, a whole batch or those of another frame that take a branch, and their values so far. */
final class EvaluatedRows {
    private static final int[] ALL_ROWS = {};

    private static final class Step {
        private final Node node;
        private final Vector[] inputValues;
        private int done;

        Step(Node node) {
            this.node = node;
            inputValues = new Vector[node.inputs.length];
        }
    }

    private final Batch batch;
    private final @Nullable EvaluatedRows parent;
    private final int[] rows;
    private final int size;
    private final IdentityHashMap<Node, Vector> kept = new IdentityHashMap<>(4);

    EvaluatedRows(Batch batch) {
        this(batch, null, ALL_ROWS, batch.size());
    }

    private EvaluatedRows(Batch batch, @Nullable EvaluatedRows parent, int[] rows, int size) {
        this.batch = batch;
        this.parent = parent;
        this.rows = rows;
        this.size = size;
    }

    int size() {
        return size;
    }

    /** The frame of the rows whose bits are set, of which there are {@code count}. */
    EvaluatedRows narrow(long[] bits, int count) {
        int[] picked = new int[count];
        Bits.positions(bits, size, picked);
        return new EvaluatedRows(batch, this, picked, count);
    }

    /** The frame of so many neighbouring rows. */
    EvaluatedRows slice(int from, int count) {
        int[] picked = new int[count];
        Arrays.setAll(picked, row -> from + row);
        return new EvaluatedRows(batch, this, picked, count);
    }

    /** For each row of a narrowed frame, its place in the frame that it came from. */
    int[] rows() {
        return rows;
    }

    /** Bits for the rows of a narrowed frame, as bits for those of the frame that it came from. */
    long[] spread(long[] bits) {
        long[] spread = Bits.none(Objects.requireNonNull(parent).size);
        for (int first = 0; first < size; first += 64) {
            long word = size - first < 64 ? bits[first >>> 6] & ((1L << size) - 1) : bits[first >>> 6];
            for (; word != 0; word &= word - 1) {
                Bits.set(spread, rows[first + Long.numberOfTrailingZeros(word)]);
            }
        }
        return spread;
    }

    /** Works through the node's inputs with a stack of its own, as a sum of many terms is a very deep tree. */
    Vector valueOf(Node node) {
        Vector value = known(node);
        if (value != null) {
            return value;
        }
        Deque<Step> steps = new ArrayDeque<>();
        Step step = new Step(node);
        while (true) {
            if (step.done < step.inputValues.length) {
                Node input = step.node.inputs[step.done];
                value = known(input);
                if (value == null) {
                    steps.push(step);
                    step = new Step(input);
                    continue;
                }
            } else {
                value = step.node.compute(step.inputValues, this);
                if (step.node.shared) {
                    kept.put(step.node, value);
                }
                if (steps.isEmpty()) {
                    return value;
                }
                step = steps.pop();
            }
            step.inputValues[step.done++] = value;
        }
    }

    private @Nullable Vector known(Node node) {
        boolean column = node instanceof Node.Input;
        if (parent == null && column) {
            return batch.column(((Node.Input) node).column);
        }
        Vector value = node.shared || column ? kept.get(node) : null;
        if (value == null && parent != null && (node.shared || column)) {
            Vector all = parent.known(node);
            if (all != null) {
                value = all.gather(rows, size);
                kept.put(node, value);
            }
        }
        return value;
    }
}
