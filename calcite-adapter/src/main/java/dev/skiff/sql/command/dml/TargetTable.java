package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Cells;
import dev.skiff.sql.command.Consumption;
import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.command.Sources;
import dev.skiff.sql.command.TemporaryObjects;
import dev.skiff.sql.command.Transaction;
import dev.skiff.sql.command.Variables;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.parser.OnDuplicateKey;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.Statement.Assignment;
import dev.skiff.sql.parser.Statement.Target;
import dev.skiff.sql.parser.lexer.Hints;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.sql.schema.Spelling;
import dev.skiff.storage.auth.Guard;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.option.Use;
import dev.skiff.storage.read.TableRelations;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.scan.TimeTravel;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.SystemFields;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.transaction.Bookkeeping;
import dev.skiff.storage.transaction.TableTransaction;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.NamedPartitions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The table that one run of a statement writes: its columns by the statement's names, and its writer. */
public final class TargetTable {
    /** Where a row of an append table lies. */
    private static final List<Field> ROW_ADDRESS = List.of(
            new Field(TableRelations.ROW_FILE, StringType.STRING),
            new Field(TableRelations.ROW_POSITION, SimpleType.BIGINT));

    private final Execution execution;
    private final Target target;
    private final Map<String, String> hints;
    private final OnDuplicateKey onDuplicateKey;
    private final TableName name;
    private final TableTransaction changes;

    public TargetTable(Execution execution, Target target) {
        this.execution = execution;
        this.target = target;
        hints = new HashMap<>(target.hints());
        String chosen = hints.remove(OnDuplicateKey.HINT);
        onDuplicateKey = chosen == null ? execution.rules().onDuplicateKey() : OnDuplicateKey.ofHint(chosen);
        String overwriteMode = hints.remove(Hints.TAKES_OVERWRITE_MODE) == null
                ? null
                : execution.settings().get().get(Target.OVERWRITE_MODE);
        if (overwriteMode != null) {
            hints.put(Target.DYNAMIC_OVERWRITE, Boolean.toString(overwriteMode.equals("dynamic")));
        }
        TimeTravel.positionOption(new TableOptions(hints)).ifPresent(option -> {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Only the present rows of a table can change, so the target cannot have the hint '" + option + "'");
        });
        Table table = Sources.onBranch(execution.table(target.name()), hints);
        name = Transaction.nameOf(table);
        changes = execution.transaction().changes(table, execution.context());
    }

    TableName name() {
        return name;
    }

    public TableSchema schema() {
        return changes.schema();
    }

    Bookkeeping bookkeeping() {
        return changes.bookkeeping();
    }

    RowType columns() {
        return schema().rowType();
    }

    /** Runs one statement's writes, which are undone if they fail. The target must be read only inside. */
    Outcome.Count write(ToLongFunction<TableWriter> writes) {
        execution.checkHints(schema(), hints, Use.WRITE);
        Map<String, String> options = new HashMap<>(hints);
        options.putAll(TemporaryObjects.isTemporary(name) ? TemporaryObjects.SHORT_HISTORY : Map.of());
        try (TableWriter writer = changes.newWriter(options, execution.context())) {
            if (onDuplicateKey == OnDuplicateKey.FAIL) {
                writer.requireNewKeys();
            }
            Consumption consumed = new Consumption(name, changes, execution.context());
            long count = execution.transaction().consuming(consumed, () -> writes.applyAsLong(writer));
            consumed.moveIn(changes);
            writer.finish();
            return new Outcome.Count(count);
        }
    }

    /** The positions of columns that the statement gives values, each at most once. */
    List<Integer> positions(List<String> names) {
        List<Integer> positions = new ArrayList<>();
        List<String> known = columns().names();
        for (String name : names) {
            int position = known.indexOf(Names.match(name, known)
                    .orElseThrow(() -> new SkiffException(
                            ErrorCode.UNKNOWN_COLUMN,
                            "The table " + name() + " has no column '" + name + "'"
                                    + Spelling.suggestion(name, known))));
            if (positions.contains(position)) {
                throw new SkiffException(ErrorCode.INVALID_STATEMENT, "The column '" + name + "' is given two values");
            }
            positions.add(position);
        }
        return positions;
    }

    /** The path from its column on. Tools put the alias, the table or its database before that, and a column may be named so too. */
    List<String> unqualified(List<String> path) {
        for (int start = 1; start < Math.min(path.size(), 3); start++) {
            String qualifier = path.get(start - 1);
            boolean named = qualifier.equalsIgnoreCase(target.alias())
                    || qualifier.equalsIgnoreCase(target.name().name());
            if (named
                    && (start == 1 || !isColumn(path.get(0)))
                    && (isColumn(path.get(start)) || !isColumn(qualifier))) {
                return path.subList(start, path.size());
            }
        }
        return path;
    }

    /** Whether a bare name is a declared variable's, and none of this table's columns. */
    boolean leavesToVariable(String written) {
        return execution
                        .temporary()
                        .variables()
                        .find(written)
                        .filter(Variables.Variable::declared)
                        .isPresent()
                && !isColumn(written);
    }

    private boolean isColumn(String written) {
        return Names.match(written, columns().names()).isPresent();
    }

    /** The values as the column, or the field, stores them. */
    Vector stored(Vector values, Field part) {
        return Cells.stored(values, part, execution);
    }

    List<Integer> allPositions() {
        return IntStream.range(0, columns().size()).boxed().toList();
    }

    /** The columns that a PARTITION clause names. */
    List<Integer> partitionPositions(List<Assignment> partition) {
        List<Integer> positions =
                positions(partition.stream().map(Assignment::column).toList());
        for (Field column : fields(positions)) {
            if (!schema().partitionKeys().contains(column.name())) {
                throw new SkiffException(
                        ErrorCode.INVALID_STATEMENT,
                        "'" + column.name() + "' is not a partition column of " + name() + ", which "
                                + (schema().partitionKeys().isEmpty()
                                        ? "has none"
                                        : "has " + schema().partitionKeys()));
            }
        }
        return positions;
    }

    /** The values of a PARTITION clause, by the exact names of their columns. */
    public Map<String, @Nullable Object> partitionValues(List<Assignment> partition, Batch parameters) {
        List<Field> columns = fields(partitionPositions(partition));
        List<Vector> values = cells(partition).evaluate(execution, columns, parameters);
        Map<String, @Nullable Object> byName = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            byName.put(columns.get(i).name(), values.get(i).getObject(0));
        }
        return byName;
    }

    /** Refuses a specification that no partition with files has, which is more likely a slip than a wish. */
    void checkPartitionsExist(List<Map<String, @Nullable Object>> specifications) {
        TableState state = changes.state(execution.context());
        Guard.of(state).checkMayManage("look for partitions of");
        for (Map<String, @Nullable Object> wanted : specifications) {
            if (NamedPartitions.matching(schema(), List.of(wanted))
                    .liveFiles(state, execution.context())
                    .isEmpty()) {
                throw new SkiffException(ErrorCode.UNKNOWN_OBJECT, "The table " + name + " has no partition " + wanted);
            }
        }
    }

    void inferParameters(List<Assignment> partition, DataType[] types) {
        cells(partition).inferParameters(execution, fields(partitionPositions(partition)), types);
    }

    private static Cells cells(List<Assignment> partition) {
        return new Cells(partition.stream().map(Assignment::value).toList());
    }

    List<Field> fields(List<Integer> positions) {
        return columns().project(positions).fields();
    }

    void checkValueCount(List<Integer> positions, int values) {
        if (values != positions.size()) {
            throw new SkiffException(
                    ErrorCode.INVALID_STATEMENT,
                    "The statement gives " + values + (values == 1 ? " value" : " values") + " for " + positions.size()
                            + (positions.size() == 1 ? " column" : " columns") + " of " + name() + ": "
                            + String.join(", ", columns().project(positions).names()));
        }
    }

    /** Refuses values that no row could store, even if the query has no rows. */
    void checkTypes(List<Field> targets, List<ResultColumn> values) {
        for (int i = 0; i < values.size(); i++) {
            Field column = targets.get(i);
            if (!TypeRules.canCast(values.get(i).type(), column.type())) {
                throw new SkiffException(
                        ErrorCode.TYPE_MISMATCH,
                        "The column '" + column.name() + "' of " + name() + " is " + column.type()
                                + ", and cannot take a value of the type "
                                + values.get(i).type());
            }
        }
    }

    /** Rows in which every column is NULL, which the writer replaces by the column's default. */
    Batch emptyRows(int size) {
        return OutputColumns.nulls(columns().types(), size);
    }

    /** The table's columns of the given rows, with values in place of those at the positions. */
    Batch with(Batch rows, List<Integer> positions, List<Vector> values) {
        return AssignedParts.columns(this, positions).setIn(rows, values);
    }

    /** The target as a table in FROM, in the form that gives {@link #oldRow}. */
    SqlNode from() {
        Map<String, String> options = new LinkedHashMap<>(target.hints());
        options.remove(OnDuplicateKey.HINT);
        options.put(Hints.TARGET, "true");
        QualifiedName written = target.name();
        SqlNode table = Nodes.table(Nodes.name(execution.databaseOf(written), written.name()), options);
        return target.alias().equals(written.name()) ? table : Nodes.alias(table, target.alias());
    }

    /** The columns by which the writer wants a row that it is to change. */
    List<Field> oldRow() {
        List<Field> fields = new ArrayList<>(columns().fields());
        fields.addAll(schema().hasPrimaryKey() ? List.of() : ROW_ADDRESS);
        fields.addAll(RowTracking.isOn(schema()) ? List.of(SystemFields.ROW_ID) : List.of());
        return fields;
    }

    /** The columns of {@link #oldRow} that tell one row from another. None is ever NULL. */
    List<Field> identity() {
        return schema().hasPrimaryKey() ? fields(schema().primaryKeyPositions()) : ROW_ADDRESS;
    }

    List<SqlNode> references(List<Field> columns) {
        return columns.stream()
                .<SqlNode>map(column -> Nodes.name(target.alias(), column.name()))
                .toList();
    }

    static List<DataType> types(List<Field> fields) {
        return fields.stream().map(Field::type).toList();
    }

    /** The lines of EXPLAIN for a write that is fed by a query. */
    List<String> explain(String action, List<String> queryLines) {
        List<String> lines = new ArrayList<>(List.of(action + " " + name()));
        queryLines.forEach(line -> lines.add("  " + line));
        return lines;
    }
}
