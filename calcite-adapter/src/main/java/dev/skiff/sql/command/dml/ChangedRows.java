package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Batches;
import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.operator.aggregate.Aggregation;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a row that one statement changes twice. It counts the rows' identities as GROUP BY does, so it can spill. */
final class ChangedRows {
    private final TargetTable table;
    private final List<Integer> identity;
    private final Aggregation counts;
    private final Consumer<Batch> sink;
    private final TaskContext context;

    ChangedRows(TargetTable table, Workspace workspace) {
        this.table = table;
        context = workspace.context();
        identity = table.identity().stream().map(table.oldRow()::indexOf).toList();
        AggregateCall count = new AggregateCall(AggregateFunction.COUNT.bind(List.of()), List.of());
        counts = new Aggregation(TargetTable.types(table.oldRow()), identity, List.of(count), workspace);
        sink = counts.sink(0);
    }

    void add(Batch oldRows) {
        sink.accept(oldRows);
    }

    void checkEachChangedOnce() {
        checkEachOnce(row -> row + " matches more than one row of the source, so it is not clear how to change it");
    }

    void checkEachProposedOnce() {
        checkEachOnce(row -> row + " is inserted more than once, and ON CONFLICT DO UPDATE changes a row only once");
    }

    private void checkEachOnce(Function<String, String> message) {
        Batches.forEach(counts.finish().readSerially(), groups -> {
            long[] times = OutputColumns.longs(groups.column(identity.size()));
            for (int row = 0; row < groups.size(); row++) {
                if (times[row] > 1) {
                    throw new SkiffException(ErrorCode.TOO_MANY_ROWS, message.apply(describe(groups.row(row))));
                }
            }
        });
    }

    private String describe(List<@Nullable Object> values) {
        List<Field> key = table.identity();
        String row = IntStream.range(0, key.size())
                .mapToObj(i -> key.get(i).name() + " = "
                        + ValueText.quoted(
                                values.get(i),
                                key.get(i).type(),
                                context.settings().zone()))
                .collect(Collectors.joining(", ", "The row (", ")"));
        return (table.schema().hasPrimaryKey() ? row : "A row") + " of " + table.name();
    }
}
