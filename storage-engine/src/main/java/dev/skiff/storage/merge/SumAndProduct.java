package dev.skiff.storage.merge;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Objects;

/**
 * The functions sum and product. NULLs are skipped, and a retraction subtracts or divides.
 *
 * @param exact whether a decimal that outgrows its precision is an error, as for a write. A read does as Paimon: a sum of
 *     up to 18 digits goes on while it fits a long, and any other result becomes NULL
 */
record SumAndProduct(Field field, boolean product, boolean exact) implements ColumnFold {
    @Override
    public Vector fold(Vector values, Versions versions, byte[] steps) {
        FlatVector column = values.flatten();
        VectorBuilder results = VectorBuilder.of(field.type(), versions.keyCount());
        Running total = newTotal(column);
        try {
            for (int key = 0; key < versions.keyCount(); key++) {
                if (foldKey(total, column, versions, key, steps)) {
                    total.appendTo(results);
                } else {
                    results.appendNull();
                }
            }
        } catch (ArithmeticException e) {
            throw new SkiffException(
                    ErrorCode.NUMERIC_OVERFLOW,
                    "The " + (product ? "product" : "sum") + " in column " + field.name() + " does not fit "
                            + field.type(),
                    e);
        }
        return results.build();
    }

    /** Returns whether the total has a value. */
    private boolean foldKey(Running total, FlatVector column, Versions versions, int key, byte[] steps) {
        boolean hasValue = false;
        for (int i = versions.starts()[key]; i < versions.starts()[key + 1]; i++) {
            int row = versions.rows()[i];
            byte step = steps[i];
            if (column.isNull(row)) {
                hasValue &= !Step.has(step, Step.RESET);
                continue;
            }
            if (Step.has(step, Step.RESET)) {
                total.set(row);
                hasValue = true;
            }
            boolean retracts = Step.has(step, Step.RETRACT);
            if (hasValue && (retracts || Step.has(step, Step.APPLY))) {
                hasValue = combine(total, row, retracts);
            } else if (Step.has(step, Step.APPLY) || (retracts && !product)) {
                total.set(row);
                hasValue = true;
                if (retracts) {
                    total.negate();
                }
            }
        }
        return hasValue;
    }

    /** Returns whether there is a result. */
    private boolean combine(Running total, int row, boolean retracts) {
        try {
            total.combine(row, retracts);
            return true;
        } catch (ArithmeticException e) {
            if (exact || field.type().kind() != TypeKind.DECIMAL) {
                throw e;
            }
            return false;
        }
    }

    private Running newTotal(FlatVector column) {
        if (column instanceof DoubleVector doubles) {
            return new FloatingTotal(doubles);
        }
        if (column.type() instanceof DecimalType decimal && (product || !fitsLongs(column))) {
            return new DecimalTotal(column, decimal);
        }
        return new IntegerTotal(column);
    }

    /** Values below 2^31 cannot overflow a long when a batch of them is summed. */
    private static boolean fitsLongs(FlatVector column) {
        if (column instanceof Int128Vector wide) {
            for (int row = 0; row < wide.size(); row++) {
                if (!wide.isNull(row) && (!wide.fitsLong(row) || wide.low(row) != (int) wide.low(row))) {
                    return false;
                }
            }
        }
        return true;
    }

    private SkiffException divisionByZero() {
        return new SkiffException(
                ErrorCode.DIVISION_BY_ZERO, "A zero cannot be retracted from the product in column " + field.name());
    }

    /** The running value of one key. */
    private interface Running {
        void set(int row);

        void negate();

        void combine(int row, boolean retracts);

        void appendTo(VectorBuilder results);
    }

    private final class IntegerTotal implements Running {
        private final FlatVector column;
        private final long max;
        private final long min;
        private long value;

        IntegerTotal(FlatVector column) {
            this.column = column;
            boolean decimal = column.type() instanceof DecimalType;
            max = decimal && (!exact || column instanceof Int128Vector)
                    ? Long.MAX_VALUE
                    : new Total(field, product).largest().unscaledValue().longValue();
            min = decimal ? -max : -max - 1;
        }

        private long input(int row) {
            if (column instanceof LongVector longs) {
                return longs.get(row);
            }
            return column instanceof IntVector ints ? ints.get(row) : ((Int128Vector) column).low(row);
        }

        @Override
        public void set(int row) {
            value = input(row);
        }

        @Override
        public void negate() {
            store(Math.negateExact(value));
        }

        @Override
        public void combine(int row, boolean retracts) {
            long input = input(row);
            if (!product) {
                store(retracts ? Math.subtractExact(value, input) : Math.addExact(value, input));
            } else if (!retracts || input == -1) {
                store(Math.multiplyExact(value, input));
            } else if (input == 0) {
                throw divisionByZero();
            } else {
                store(value / input);
            }
        }

        private void store(long result) {
            if (result < min || result > max) {
                throw new ArithmeticException("overflow");
            }
            value = result;
        }

        @Override
        public void appendTo(VectorBuilder results) {
            if (results instanceof LongVector.Builder longs) {
                longs.append(value);
            } else if (results instanceof IntVector.Builder ints) {
                ints.append((int) value);
            } else {
                ((Int128Vector.Builder) results).append(value >> 63, value);
            }
        }
    }

    private final class FloatingTotal implements Running {
        private final DoubleVector column;
        private double value;

        FloatingTotal(DoubleVector column) {
            this.column = column;
        }

        @Override
        public void set(int row) {
            value = column.get(row);
        }

        @Override
        public void negate() {
            value = -value;
        }

        @Override
        public void combine(int row, boolean retracts) {
            double input = column.get(row);
            double result;
            if (product) {
                result = retracts ? value / input : value * input;
            } else {
                result = retracts ? value - input : value + input;
            }
            value = column.type().kind() == TypeKind.FLOAT ? (float) result : result;
        }

        @Override
        public void appendTo(VectorBuilder results) {
            ((DoubleVector.Builder) results).append(value);
        }
    }

    private final class DecimalTotal implements Running {
        private final FlatVector column;
        private final DecimalType type;
        private BigDecimal value = BigDecimal.ZERO;

        DecimalTotal(FlatVector column, DecimalType type) {
            this.column = column;
            this.type = type;
        }

        private BigDecimal input(int row) {
            return (BigDecimal) Objects.requireNonNull(column.getObject(row));
        }

        @Override
        public void set(int row) {
            value = input(row);
        }

        @Override
        public void negate() {
            value = value.negate();
        }

        @Override
        public void combine(int row, boolean retracts) {
            BigDecimal input = input(row);
            if (!product) {
                value = retracts ? value.subtract(input) : value.add(input);
            } else if (!retracts) {
                value = value.multiply(input).setScale(type.scale(), RoundingMode.HALF_UP);
            } else if (input.signum() == 0) {
                throw divisionByZero();
            } else {
                // Paimon's merge fails on a quotient that has no end.
                value = exact
                        ? value.divide(input).setScale(type.scale(), RoundingMode.HALF_UP)
                        : value.divide(input, type.scale(), RoundingMode.HALF_UP);
            }
            if (value.precision() > type.precision()) {
                throw new ArithmeticException("overflow");
            }
        }

        @Override
        public void appendTo(VectorBuilder results) {
            results.appendObject(value);
        }
    }
}
