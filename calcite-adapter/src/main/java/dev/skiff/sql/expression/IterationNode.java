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
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatSize;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Runs a {@link Lambda}. Its body is evaluated for the entries of all the batch's lists at once. */
final class IterationNode extends Node {
    /** So many entries of one row are evaluated on their own, if that spares copying a captured list for each. */
    private static final int LONG_RUN = 64;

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
        List<Vector> arguments = new ArrayList<>(List.of(inputValues));
        for (int i = lambda.inputs(); i < arguments.size(); i++) {
            // A slice of a flat list shares its entries, where one of a dictionary would copy them.
            if (arguments.get(i) instanceof DictionaryVector encoded
                    && encoded.type().kind().isNested()) {
                BatchTooLarge.check(List.of(encoded), frame.size());
                arguments.set(i, encoded.flatten());
            }
        }
        List<Vector> captured = arguments.subList(lambda.inputs(), arguments.size());
        if (lambda.use() == Lambda.Use.ANY && frame.size() >= LONG_RUN && isOneList(arguments.get(0))) {
            return anyOfOneList((ListVector) arguments.get(0).slice(0, 1).flatten(), captured, frame.size());
        }
        int lists = lambda.use() == Lambda.Use.FOLD ? 1 : lambda.inputs();
        FlatEntries entries = FlatEntries.of(arguments.subList(0, lists), frame.size());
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

    /** The body's values for so many values of its variables. Each belongs to one of the rows, which ascend. */
    private FlatVector evaluate(List<Vector> variables, List<Vector> captured, int[] rows, int count) {
        boolean capturesLists =
                captured.stream().anyMatch(values -> values.type().kind().isNested());
        List<Vector> parts = new ArrayList<>();
        long bytes = 0;
        for (int done = 0; done < count; ) {
            context.checkCancelled();
            int most = Math.min(count, done + context.batchSize());
            int end = capturesLists ? endOfPart(rows, done, most) : most;
            FlatVector part = body.project(batch(variables, captured, rows, done, end))
                    .column(0)
                    .flatten();
            bytes += FlatSize.of(part);
            BatchTooLarge.check(bytes, rows[count - 1] - rows[0] + 1);
            parts.add(part);
            done += part.size();
        }
        return Vector.concat(lambda.body().type(), parts);
    }

    /** Where a long run of one row ends, or else where the next one begins. */
    private static int endOfPart(int[] rows, int from, int most) {
        IntPredicate inLongRun = i -> i + LONG_RUN <= most && rows[i] == rows[i + LONG_RUN - 1];
        boolean alone = inLongRun.test(from);
        int end = from + 1;
        while (end < most && (alone ? rows[end] == rows[from] : !inLongRun.test(end))) {
            end++;
        }
        return end;
    }

    private static Batch batch(List<Vector> variables, List<Vector> captured, int[] rows, int from, int end) {
        int size = end - from;
        List<Vector> columns = new ArrayList<>();
        variables.forEach(values -> columns.add(size == values.size() ? values : values.slice(from, size)));
        for (Vector values : captured) {
            columns.add(
                    rows[from] == rows[end - 1]
                            ? new ConstantVector(values.slice(rows[from], 1).flatten(), size)
                            : values.view(Arrays.copyOfRange(rows, from, end), size));
        }
        return new Batch(columns, size);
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

    /** Whether all rows share a list that is not NULL, as they do with a subquery's. */
    private static boolean isOneList(Vector lists) {
        boolean shared = lists instanceof ConstantVector
                || (lists instanceof DictionaryVector encoded
                        && Arrays.stream(encoded.ids(), 0, lists.size()).allMatch(id -> id == encoded.ids()[0]));
        return shared && !lists.isNull(0);
    }

    /** Tests all rows against one entry at a time. The list is not copied for each row, and a pattern in it is a constant. */
    private Vector anyOfOneList(ListVector list, List<Vector> captured, int size) {
        long[] notFound = Bits.all(size);
        long[] allFalse = Bits.all(size);
        for (int place = 0; place < list.length(0); place++) {
            context.checkCancelled();
            List<Vector> columns = new ArrayList<>();
            columns.add(new ConstantVector(list.entries().slice(list.start(0) + place, 1), size));
            columns.add(ConstantVector.of(SimpleType.INT, place, size));
            columns.addAll(captured);
            Vector tests = body.evaluate(new Batch(columns, size));
            Truth.remove(notFound, Truth.rowsWhere(true, tests));
            Truth.retain(allFalse, Truth.rowsWhere(false, tests));
        }
        long[] found = Truth.not(notFound, size);
        Truth.remove(notFound, allFalse);
        return new BooleanVector(found, Truth.not(notFound, size), size);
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
