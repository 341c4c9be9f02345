package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.planner.logical.ColumnFactory;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.source.ComputedRelation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.LongVector;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The table functions {@code generate_series(first, last[, step])} and {@code range([first,] end[, step])}. */
final class Series {
    private static final String RANGE = "range";

    static final List<String> NAMES = List.of("generate_series", RANGE);

    private Series() {}

    /** Constant whole numbers are made a batch at a time; any other series is an array first. The arguments may read the one row. */
    static PlannedQuery plan(String name, Plan row, List<Expression> given, String label, ColumnFactory columns) {
        List<Expression> arguments = new ArrayList<>(given);
        if (arguments.size() == 1) {
            arguments.add(0, Expressions.literal(SimpleType.INT, 0));
        }
        if (arguments.size() < 2 || arguments.size() > 3) {
            throw new SkiffException(ErrorCode.UNKNOWN_FUNCTION, name + " takes a first value, a last one and a step");
        }
        long[] values = arguments.stream().flatMapToLong(Series::wholeNumber).toArray();
        boolean withEnd = !name.equals(RANGE);
        if (values.length < arguments.size()) {
            return unnested(row, arguments, withEnd, label, columns);
        }

        long first = values[0];
        long step = values.length == 3 ? values[2] : 1;
        long count = count(first, values[1], step, withEnd);
        List<Column> column = List.of(columns.create(SimpleType.BIGINT));
        RowType type = RowType.of(new Field(label, SimpleType.BIGINT, false));
        ComputedRelation numbered =
                new ComputedRelation(name, type, count, context -> read(first, step, count, context));
        return new PlannedQuery(new Plan.Scan(numbered, column), column, List.of(label));
    }

    private static LongStream wholeNumber(Expression value) {
        return (value instanceof Expression.Literal literal
                        && literal.type().kind().isInteger()
                        && literal.value() instanceof Number number)
                ? LongStream.of(number.longValue())
                : LongStream.empty();
    }

    private static long count(long first, long end, long step, boolean withEnd) {
        if (step == 0) {
            throw new SkiffException(ErrorCode.INVALID_ARGUMENT, "The step of a series cannot be 0");
        }
        BigInteger distance = BigInteger.valueOf(end)
                .subtract(BigInteger.valueOf(first))
                .multiply(BigInteger.valueOf(Long.signum(step)))
                .subtract(withEnd ? BigInteger.ZERO : BigInteger.ONE);
        return distance.signum() < 0
                ? 0
                : distance.divide(BigInteger.valueOf(step).abs())
                        .add(BigInteger.ONE)
                        .min(BigInteger.valueOf(Long.MAX_VALUE))
                        .longValue();
    }

    private static BatchReader read(long first, long step, long count, TaskContext context) {
        return new BatchReader() {
            private long done;

            @Override
            public @Nullable Batch next() {
                context.checkCancelled();
                long[] values = new long[(int) Math.min(context.batchSize(), count - done)];
                Arrays.setAll(values, i -> first + (done + i) * step);
                done += values.length;
                return values.length == 0
                        ? null
                        : Batch.of(new LongVector(SimpleType.BIGINT, values, null, values.length));
            }
        };
    }

    /** Unlike the function {@code sequence}, a series whose step leads away from its end is empty. */
    private static PlannedQuery unnested(
            Plan row, List<Expression> arguments, boolean withEnd, String label, ColumnFactory columns) {
        Expression sequence = Expressions.call("sequence", arguments);
        List<Expression> typed = sequence.children();
        Expression first = typed.get(0);
        Expression end = typed.get(1);
        Expression leadsToEnd = Expressions.call("<=", first, end);
        if (typed.size() == 3) {
            Expression second = Expressions.call("+", first, typed.get(2));
            leadsToEnd = Expressions.or(
                    Expressions.and(leadsToEnd, Expressions.call(">=", second, first)),
                    Expressions.and(Expressions.call(">=", first, end), Expressions.call("<=", second, first)));
        }
        Expression entries = Expressions.caseWhen(List.of(leadsToEnd), List.of(sequence), null);
        Column column = columns.create(((ArrayType) sequence.type()).element());
        Plan plan = new Plan.Unnest(row, List.of(entries), false, false, List.of(column));
        return new PlannedQuery(
                withEnd ? plan : Plans.filter(plan, List.of(Expressions.call("<>", column, end))),
                List.of(column),
                List.of(label));
    }
}
