package dev.skiff.sql.command.ddl;

import dev.skiff.sql.command.Cells;
import dev.skiff.sql.command.Command;
import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.KeptPlans;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.command.Transaction;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.schema.Spelling;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.TableStatistics;
import dev.skiff.storage.table.StatisticsCommit;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** ANALYZE TABLE: one query measures the committed rows, and a snapshot of its own stores the result. */
public record Analyze(Statement.Analyze statement) implements Command {
    /** What is measured of a column. */
    private enum Measure {
        VALUES,
        DISTINCT,
        MIN,
        MAX,
        MEAN_LENGTH,
        MAX_LENGTH;

        boolean suits(TypeKind kind) {
            boolean ordered = kind.isNumeric() || kind.isTemporal();
            return switch (this) {
                case VALUES -> true;
                case DISTINCT -> ordered || kind == TypeKind.STRING || kind == TypeKind.BOOLEAN;
                case MIN, MAX -> ordered;
                case MEAN_LENGTH, MAX_LENGTH -> kind == TypeKind.STRING || kind == TypeKind.BINARY;
            };
        }

        SqlNode of(SqlNode column) {
            return switch (this) {
                case VALUES -> call("count", column);
                case DISTINCT -> call("approx_count_distinct", column);
                case MIN -> call("min", column);
                case MAX -> call("max", column);
                case MEAN_LENGTH -> call("avg", call("length", column));
                case MAX_LENGTH -> call("max", call("length", column));
            };
        }
    }

    @Override
    public Outcome execute(Execution execution, Batch parameters) {
        Table table = execution.tableToAlter(statement.name());
        Execution own = execution.withTransaction(Transaction.forReading(() -> true));
        TableState state = own.transaction().read(table, own.context());
        Features.checkWritable(state.schema());
        List<Field> columns = columns(state.schema().rowType());
        if (state.snapshot() == null) {
            own.context().warn("Nothing was ever written to " + table.name() + ", so it gets no statistics");
            return new Outcome.Count(0);
        }
        List<SqlNode> items = new ArrayList<>(List.of(call("count", Nodes.number(1))));
        columns.forEach(column ->
                measures(column).forEach(measure -> items.add(measure.of(Nodes.name(column.name())))));
        TableName name = Transaction.nameOf(table);
        SqlNode query = Nodes.select(items, Nodes.name(name.database(), name.table()), null);
        Batch result = new KeptPlans()
                .bind(own, query, null, Cells.NO_PARAMETERS)
                .open()
                .readAll()
                .get(0);

        long rows = Objects.requireNonNull(whole(result.column(0).getObject(0)));
        Map<String, TableStatistics.Column> found = new LinkedHashMap<>();
        int next = 1;
        for (Field column : columns) {
            Map<Measure, @Nullable Object> values = new EnumMap<>(Measure.class);
            for (Measure measure : measures(column)) {
                values.put(measure, result.column(next++).getObject(0));
            }
            found.put(column.name(), describe(column, rows, values));
        }
        StatisticsCommit.run(state, rows, found, own.context());
        return new Outcome.Count(0);
    }

    private List<Field> columns(RowType all) {
        List<String> names = statement.columns();
        if (names == null) {
            return all.fields();
        }
        return names.stream()
                .map(name -> Names.match(name, all.names())
                        .orElseThrow(() -> new SkiffException(
                                ErrorCode.UNKNOWN_COLUMN,
                                "The table " + statement.name() + " has no column '" + name + "'"
                                        + Spelling.suggestion(name, all.names()))))
                .distinct()
                .map(name -> all.field(all.indexOf(name)))
                .toList();
    }

    private static List<Measure> measures(Field column) {
        return Arrays.stream(Measure.values())
                .filter(measure -> measure.suits(column.type().kind()))
                .toList();
    }

    private static TableStatistics.Column describe(Field column, long rows, Map<Measure, @Nullable Object> values) {
        long present = Objects.requireNonNull(whole(values.get(Measure.VALUES)));
        Long distinct = whole(values.get(Measure.DISTINCT));
        return new TableStatistics.Column(
                column.id(),
                distinct == null ? null : Long.valueOf(Math.min(distinct, present)),
                StatisticsCommit.bound(values.get(Measure.MIN), column.type()),
                StatisticsCommit.bound(values.get(Measure.MAX), column.type()),
                rows - present,
                whole(values.get(Measure.MEAN_LENGTH)),
                whole(values.get(Measure.MAX_LENGTH)));
    }

    private static @Nullable Long whole(@Nullable Object value) {
        return value instanceof Number number ? Long.valueOf(number.longValue()) : null;
    }

    private static SqlNode call(String function, SqlNode argument) {
        return Nodes.call(function, Nodes.NOWHERE, argument);
    }
}
