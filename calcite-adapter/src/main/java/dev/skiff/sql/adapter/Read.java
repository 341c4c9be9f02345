package dev.skiff.sql.adapter;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.pipeline.PlanNode;
import dev.skiff.sql.pipeline.Query;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * What a scan is to return, and the driver's plan for that.
 *
 * @param columns positions in the table; the one after its last stands for the {@link OldRow}
 * @param filters conditions on the table's columns that {@link Conditions} can translate
 */
record Read(SkiffTable table, List<Integer> columns, List<RexNode> filters, long offset, long limit) {
    static Read whole(SkiffTable table) {
        List<Integer> all = IntStream.range(0, table.columns().size()).boxed().toList();
        return new Read(table, all, List.of(), 0, ScanRequest.NO_LIMIT);
    }

    Read withColumns(List<Integer> chosen) {
        return new Read(table, chosen, filters, offset, limit);
    }

    Read withOldRow() {
        return withColumns(
                Stream.concat(columns.stream(), Stream.of(oldRowPosition())).toList());
    }

    Read withFilters(List<RexNode> more) {
        return new Read(
                table, columns, Stream.concat(filters.stream(), more.stream()).toList(), offset, limit);
    }

    Read withLimit(long skipped, long taken) {
        return new Read(table, columns, filters, skipped, taken);
    }

    int oldRowPosition() {
        return table.columns().size();
    }

    boolean isLimited() {
        return limit != ScanRequest.NO_LIMIT;
    }

    List<RexNode> unknowns() {
        return Conditions.unknownsOf(filters, table.columns());
    }

    /** How the files would be read now, such as {@code merge, files=3/12}. A filter with unknowns cannot prune yet. */
    String describe() {
        List<RexNode> known = filters.stream()
                .filter(filter ->
                        Conditions.unknownsOf(List.of(filter), table.columns()).isEmpty())
                .toList();
        Read read = new Read(table, columns, known, offset, known.equals(filters) ? limit : ScanRequest.NO_LIMIT);
        List<String> lines = table.mount()
                .inspect(execution -> Query.explain(read.plan(execution, List.of()), List.of(), execution.context()));
        String scan = lines.get(lines.size() - 1);
        return scan.substring(scan.lastIndexOf("read=") + "read=".length());
    }

    /** The rows, for the values of the {@link #unknowns}. Each has its columns in an array, or alone if there is one. */
    Enumerable<@Nullable Object> rows(DataContext run, @Nullable Object[] values, RelDataTypeSystem types) {
        Function<Execution, PlanNode> scan = execution -> plan(execution, Arrays.asList(values));
        List<ScanRows.Column> outputs = new ArrayList<>();
        for (int column : columns) {
            if (column == oldRowPosition()) {
                outputs.add(OldRow::new);
            } else {
                int position = givesOldRow() ? column : outputs.size();
                ToCalcite converter =
                        new ToCalcite(table.name(), table.columns().field(column), types);
                outputs.add(
                        (batch, row) -> converter.convert(batch.column(position).getObject(row)));
            }
        }
        return new AbstractEnumerable<@Nullable Object>() {
            @Override
            public Enumerator<@Nullable Object> enumerator() {
                return new ScanRows(
                        () -> table.mount().read(run, scan), outputs, DataContext.Variable.CANCEL_FLAG.get(run));
            }
        };
    }

    private boolean givesOldRow() {
        return columns.contains(oldRowPosition());
    }

    private PlanNode plan(Execution execution, List<@Nullable Object> values) {
        Relation relation = Mount.relation(execution, table.name(), givesOldRow());
        table.checkColumns(relation.rowType());
        List<RexNode> unknowns = unknowns();
        Conditions conditions = new Conditions(table.columns(), unknown -> values.get(unknowns.indexOf(unknown)));
        List<Expression> tests = filters.stream()
                .map(filter -> Objects.requireNonNull(conditions.translate(filter)))
                .toList();
        List<Integer> read = givesOldRow()
                ? IntStream.range(0, relation.rowType().size()).boxed().toList()
                : columns;
        return isLimited()
                ? new PlanNode.Limit(
                        new PlanNode.Scan(relation, read, tests, count(offset + limit)), count(offset), count(limit))
                : new PlanNode.Scan(relation, read, tests, null);
    }

    private static Expression count(long rows) {
        return Expressions.literal(SimpleType.BIGINT, rows);
    }
}
