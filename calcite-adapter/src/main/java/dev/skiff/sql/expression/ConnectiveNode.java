package dev.skiff.sql.expression;

import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** AND or OR. Each operand sees only the rows that are still undecided, unless it is cheaper to let it see all. */
final class ConnectiveNode extends Node {
    /** Picking out rows pays for a cheap operand once no more than one in so many is left. */
    private static final int SPARSE = 5;

    /** The value by which one operand decides the whole: FALSE for AND, TRUE for OR. */
    private final boolean deciding;

    private final List<Node> operands;

    ConnectiveNode(boolean deciding, List<Node> operands) {
        super(operands);
        this.deciding = deciding;
        // Cheap operands cannot fail, so moving them forward can only spare the others some rows.
        this.operands = new ArrayList<>(operands);
        this.operands.sort((a, b) -> Boolean.compare(b.cheap, a.cheap));
    }

    /** Among the given rows, of which there are {@code count}, those in which the condition has the wanted value. */
    static long[] rowsWhere(Node condition, boolean wanted, EvaluatedRows frame, long[] among, int count) {
        EvaluatedRows rows = frameFor(condition, frame, among, count);
        long[] bits = condition.rowsWhere(wanted, rows);
        if (rows != frame) {
            return rows.spread(bits);
        }
        Truth.retain(bits, among);
        return bits;
    }

    private static EvaluatedRows frameFor(Node condition, EvaluatedRows frame, long[] among, int count) {
        boolean all = count == frame.size() || (condition.cheap && count > frame.size() / SPARSE);
        return all ? frame : frame.narrow(among, count);
    }

    @Override
    long[] select(boolean wanted, EvaluatedRows frame) {
        long[] open = Bits.all(frame.size());
        for (Node operand : operands) {
            int count = Bits.count(open, frame.size());
            if (count == 0) {
                break;
            }
            long[] matching = rowsWhere(operand, wanted, frame, open, count);
            if (wanted == deciding) {
                Truth.remove(open, matching);
            } else {
                open = matching;
            }
        }
        return wanted == deciding ? Truth.not(open, frame.size()) : open;
    }

    @Override
    Vector compute(Vector[] inputValues, EvaluatedRows frame) {
        int size = frame.size();
        long[] open = Bits.all(size);
        long[] known = null;
        for (Node operand : operands) {
            int count = Bits.count(open, size);
            if (count == 0) {
                break;
            }
            EvaluatedRows rows = frameFor(operand, frame, open, count);
            Vector values = rows.valueOf(operand);
            long[] decided = Truth.rowsWhere(deciding, values);
            Truth.remove(open, rows == frame ? decided : rows.spread(decided));
            if (values.mayHaveNulls()) {
                known = known == null ? Bits.all(size) : known;
                Truth.remove(known, rows == frame ? Truth.nullRows(values) : rows.spread(Truth.nullRows(values)));
            }
        }
        for (int word = 0; known != null && word < known.length; word++) {
            known[word] |= ~open[word];
        }
        return new BooleanVector(deciding ? Truth.not(open, size) : open, known, size);
    }
}
