package dev.skiff.sql.expression;

import dev.skiff.sql.function.core.BatchTooLarge;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.FlatSize;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Runs a {@link Lambda}. Its body is evaluated for the entries of all the batch's lists at once. */
final class IterationNode extends Node {
    private final Lambda lambda;
    private final Evaluator body;
    private final TaskContext context;

    IterationNode(Lambda lambda, List<Node> arguments, Environment environment) {
        super(false, arguments);
        this.lambda = lambda;
        body = Evaluator.of(lambda.body(), environment);
        context = environment.context();
    }

    @Override
    Vector compute(Vector[] inputValues, EvaluatedRows frame) {
        List<Vector> arguments = Arrays.asList(inputValues);
        int lists = lambda.use() == Lambda.Use.FOLD ? 1 : lambda.inputs();
        FlatEntries entries = FlatEntries.of(arguments.subList(0, lists), frame.size());
        List<Vector> captured = arguments.subList(lambda.inputs(), arguments.size());
        return switch (lambda.use()) {
            case TRANSFORM -> entries.asLists(lambda.resultType(), forEach(entries, captured));
            case FILTER -> filter(entries, forEach(entries, captured));
            case ANY -> any(entries, forEach(entries, captured));
            case FOLD -> fold(entries, arguments.get(1), captured);
            case SORT -> sort(entries, captured);
        };
    }

    private FlatVector forEach(FlatEntries entries, List<Vector> captured) {
        return evaluate(entries.withPlaces(), captured, entries.rows(), entries.rows().length);
    }

    /** The body's values for so many values of its variables, each of which belongs to one of the rows. */
    private FlatVector evaluate(List<Vector> variables, List<Vector> captured, int[] rows, int count) {
        List<Vector> columns = new ArrayList<>(variables);
        captured.forEach(values -> columns.add(values.view(rows, count)));
        Batch all = new Batch(columns, count);
        List<Vector> parts = new ArrayList<>();
        long bytes = 0;
        for (int done = 0; done < count; ) {
            context.checkCancelled();
            int size = Math.min(context.batchSize(), count - done);
            FlatVector part = body.project(size == count ? all : all.slice(done, size))
                    .column(0)
                    .flatten();
            bytes += FlatSize.of(part);
            BatchTooLarge.check(bytes, rows[count - 1] - rows[0] + 1);
            parts.add(part);
            done += part.size();
        }
        return Vector.concat(lambda.body().type(), parts);
    }

    private Vector filter(FlatEntries entries, FlatVector passed) {
        int[] kept = new int[passed.size()];
        int count = Bits.positions(Truth.rowsWhere(true, passed), passed.size(), kept);
        int[] offsets = new int[entries.rowCount() + 1];
        for (int i = 0; i < count; i++) {
            offsets[entries.rows()[kept[i]] + 1]++;
        }
        for (int row = 0; row < entries.rowCount(); row++) {
            offsets[row + 1] += offsets[row];
        }
        FlatVector rest = entries.columns().get(0).gather(kept, count);
        return new ListVector(lambda.resultType(), rest, offsets, entries.validity(), entries.rowCount());
    }

    private static Vector any(FlatEntries entries, FlatVector tests) {
        int size = entries.rowCount();
        long[] found = Bits.none(size);
        long[] known = Bits.all(size);
        for (int entry = 0; entry < tests.size(); entry++) {
            int row = entries.rows()[entry];
            if (!tests.isNull(entry) && ((BooleanVector) tests).get(entry)) {
                Bits.set(found, row);
                Bits.set(known, row);
            } else if (tests.isNull(entry) && !Bits.get(found, row)) {
                Bits.clear(known, row);
            }
        }
        return new BooleanVector(found, Bits.and(known, entries.validity(), size), size);
    }

    /** Each step takes the next entry of all the lists that have one. */
    private Vector fold(FlatEntries entries, Vector initial, List<Vector> captured) {
        int size = entries.rowCount();
        VectorBuilder results = VectorBuilder.of(lambda.resultType(), size);
        int[] resultOfRow = new int[size];
        int[] rows = IntStream.range(0, size).toArray();
        Vector states = initial;
        for (int step = 0; states.size() > 0; step++) {
            int[] going = new int[states.size()];
            int[] goingRows = new int[states.size()];
            int[] next = new int[states.size()];
            int count = 0;
            for (int i = 0; i < states.size(); i++) {
                if (step < entries.length(rows[i])) {
                    going[count] = i;
                    goingRows[count] = rows[i];
                    next[count++] = entries.offsets()[rows[i]] + step;
                } else {
                    resultOfRow[rows[i]] = results.size();
                    results.appendRow(states, i);
                }
            }
            List<Vector> variables = List.of(
                    entries.columns().get(0).gather(next, count),
                    ConstantVector.of(SimpleType.INT, step, count),
                    count == states.size() ? states : states.gather(going, count));
            rows = goingRows;
            states = evaluate(variables, captured, rows, count);
        }
        FlatVector inOrder = results.build().gather(resultOfRow, size);
        return inOrder.withValidity(Bits.and(inOrder.validity(), entries.validity(), size));
    }

    private Vector sort(FlatEntries entries, List<Vector> captured) {
        FlatVector elements = entries.columns().get(0);
        int[] order = LockstepSort.order(entries.offsets(), (first, second, count) -> {
            int[] rows = new int[count];
            Arrays.setAll(rows, pair -> entries.rows()[first[pair]]);
            List<Vector> variables = List.of(elements.gather(first, count), elements.gather(second, count));
            FlatVector inOrder = evaluate(variables, captured, rows, count);
            if (Bits.count(Truth.nullRows(inOrder), count) > 0) {
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "The comparator of ARRAY_SORT gave NULL; it must give a number, also for elements that are NULL");
            }
            return Truth.rowsWhere(true, inOrder);
        });
        return entries.asLists(lambda.resultType(), elements.gather(order, order.length));
    }
}
