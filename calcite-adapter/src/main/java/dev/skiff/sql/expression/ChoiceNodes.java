package dev.skiff.sql.expression;

import dev.skiff.sql.function.core.BatchTooLarge;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CASE and COALESCE: each branch is evaluated for its own rows, and the parts are then put back in the rows' order. */
final class ChoiceNodes {
    private ChoiceNodes() {}

    /** The values that the branches have given, and for each row the place of its own among them. */
    private static final class Parts {
        private final VectorBuilder values;
        private final int[] places;

        Parts(DataType type, int size) {
            values = VectorBuilder.of(type, 16);
            places = new int[size];
        }

        /** A later part replaces an earlier one. {@code rows} is null for all rows. */
        void put(Vector part, int @Nullable [] rows) {
            int first = values.size();
            int step = part instanceof ConstantVector ? 0 : 1;
            if (part instanceof DictionaryVector) {
                BatchTooLarge.check(List.of(part), part.size());
            }
            values.append(part instanceof ConstantVector constant ? constant.value() : part);
            for (int i = 0; i < part.size(); i++) {
                places[rows == null ? i : rows[i]] = first + i * step;
            }
        }

        /** Few values stay a dictionary, which is what a CASE that sorts rows into classes gives. */
        Vector build() {
            FlatVector all = values.build();
            Vector result = all.view(places, places.length);
            if (8 * all.size() <= places.length) {
                return result;
            }
            BatchTooLarge.check(List.of(result), places.length);
            return result.flatten();
        }
    }

    /** CASE. */
    static final class FirstTrue extends Node {
        private final DataType type;
        private final List<Node> conditions;

        /** One for each condition, and then the ELSE. */
        private final List<Node> results;

        FirstTrue(DataType type, List<Node> conditionsThenResults) {
            super(conditionsThenResults);
            this.type = type;
            int count = conditionsThenResults.size() / 2;
            conditions = conditionsThenResults.subList(0, count);
            results = conditionsThenResults.subList(count, conditionsThenResults.size());
        }

        @Override
        Vector compute(Vector[] inputValues, EvaluatedRows frame) {
            int size = frame.size();
            Parts parts = new Parts(type, size);
            Node otherwise = results.get(conditions.size());
            boolean filled = otherwise instanceof Constant;
            if (filled) {
                parts.put(frame.valueOf(otherwise), null);
            }
            long[] open = Bits.all(size);
            int left = size;
            for (int i = 0; i < results.size() && left > 0; i++) {
                boolean last = i == conditions.size();
                long[] taken = last ? open : ConnectiveNode.rowsWhere(conditions.get(i), true, frame, open, left);
                int count = Bits.count(taken, size);
                if (count == size) {
                    return frame.valueOf(results.get(i));
                }
                if (count > 0 && !(last && filled)) {
                    EvaluatedRows branch = frame.narrow(taken, count);
                    parts.put(branch.valueOf(results.get(i)), branch.rows());
                    Truth.remove(open, taken);
                    left -= count;
                }
            }
            return parts.build();
        }
    }

    /** COALESCE. */
    static final class FirstValue extends Node {
        private final DataType type;
        private final List<Node> operands;

        FirstValue(DataType type, List<Node> operands) {
            super(operands);
            this.type = type;
            this.operands = operands;
        }

        /** IS TRUE and IS FALSE are written with a constant to fall back on, which a filter need not apply. */
        @Override
        long[] select(boolean wanted, EvaluatedRows frame) {
            if (operands.size() == 2
                    && operands.get(1) instanceof Constant last
                    && last.literal().value() instanceof Boolean fallback) {
                long[] others = operands.get(0).rowsWhere(!fallback, frame);
                return wanted == fallback ? Truth.not(others, frame.size()) : others;
            }
            return super.select(wanted, frame);
        }

        @Override
        Vector compute(Vector[] inputValues, EvaluatedRows frame) {
            int size = frame.size();
            Parts parts = new Parts(type, size);
            EvaluatedRows branch = frame;
            for (int i = 0; ; i++) {
                Vector values = branch.valueOf(operands.get(i));
                long[] missing = Truth.nullRows(values);
                int count = Bits.count(missing, branch.size());
                boolean finished = count == 0 || i == operands.size() - 1;
                if (finished && branch == frame) {
                    return values;
                }
                if (finished || count < branch.size()) {
                    parts.put(values, branch == frame ? null : branch.rows());
                    if (finished) {
                        return parts.build();
                    }
                    branch = frame.narrow(branch == frame ? missing : branch.spread(missing), count);
                }
            }
        }
    }
}
