package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.KeptNames;
import dev.skiff.sql.parser.MergeClause;
import dev.skiff.sql.parser.MergeClause.Action;
import dev.skiff.sql.parser.MergeClause.Match;
import dev.skiff.sql.parser.SqlParser;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.OnConflict.Resolution;
import dev.skiff.sql.parser.dialect.Dialect;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** The MERGE on the primary key that an ON CONFLICT clause stands for. Its source has the table's columns and each row's place. */
final class ConflictMerge {
    static final String SOURCE = "excluded";
    private static final Field ORDINAL = new Field("$ordinal", SimpleType.BIGINT);

    private final Statement.OnConflict statement;
    private final TargetTable table;
    private final List<String> key;

    ConflictMerge(Statement.OnConflict statement, TargetTable table) {
        this.statement = statement;
        this.table = table;
        key = table.schema().primaryKeys();
        if (key.isEmpty()) {
            throw new SkiffException(
                    ErrorCode.INVALID_STATEMENT,
                    "The table " + table.name() + " has no primary key, so no row that is inserted can conflict;"
                            + " MERGE matches rows by any condition");
        }
        List<String> named = statement.key();
        if (named != null
                && !Set.copyOf(table.positions(named))
                        .equals(Set.copyOf(table.schema().primaryKeyPositions()))) {
            throw new SkiffException(
                    ErrorCode.INVALID_STATEMENT,
                    "ON CONFLICT names " + named + ", and the only key of " + table.name() + " is its primary key "
                            + key);
        }
    }

    RowType sourceColumns() {
        List<Field> fields = new ArrayList<>();
        table.columns().fields().forEach(column -> fields.add(new Field(column.name(), column.type())));
        fields.add(ORDINAL);
        return new RowType(fields);
    }

    /** Whether what becomes of a proposed row depends only on that row, and on the stored one with its key. */
    boolean actsOnRowsAlone() {
        MergeClause update = statement.update();
        if (update == null) {
            return true;
        }
        List<@Nullable SqlNode> expressions = new ArrayList<>(Objects.requireNonNull(update.values()));
        expressions.add(update.condition());
        return Collections.disjoint(
                        MergeQuery.assigned(table, update).positions(),
                        table.schema().primaryKeyPositions())
                && expressions.stream()
                        .noneMatch(value ->
                                Nodes.any(value, node -> node instanceof SqlDynamicParam || node.isA(SqlKind.QUERY)));
    }

    /** @param filled the columns that the INSERT has values for, which are those that OR REPLACE sets */
    List<MergeClause> clauses(List<Integer> filled) {
        MergeClause insert = new MergeClause(Match.ONLY_SOURCE, null, Action.INSERT, null, null);
        if (statement.resolution() == Resolution.NOTHING) {
            return List.of(insert);
        }
        MergeClause update = statement.update();
        if (update == null) {
            List<List<String>> columns = table.fields(filled).stream()
                    .map(column -> List.of(column.name()))
                    .toList();
            return List.of(new MergeClause(Match.BOTH, null, Action.UPDATE, columns, null), insert);
        }
        List<@Nullable SqlNode> values = new ArrayList<>();
        Objects.requireNonNull(update.values()).forEach(value -> values.add(onStoredRow(value)));
        return List.of(
                new MergeClause(Match.BOTH, onStoredRow(update.condition()), Action.UPDATE, update.columns(), values),
                insert);
    }

    /** The MERGE's query, with the place of each proposed row as its last column. */
    Rewrite.Selection selection(List<Integer> filled, boolean mayRepeatKeys) {
        SqlNode on = key.stream()
                .<SqlNode>map(column -> SqlStdOperatorTable.EQUALS.createCall(
                        Nodes.NOWHERE, Nodes.name(SOURCE, column), Nodes.name(alias(), column)))
                .reduce((left, right) -> SqlStdOperatorTable.AND.createCall(Nodes.NOWHERE, left, right))
                .orElseThrow();
        SqlNode rows = mayRepeatKeys ? oneRowForEachKey() : Nodes.name(KeptNames.OWN_ROWS, SOURCE);
        Rewrite.Selection changes = new MergeQuery(new Statement.Merge(
                        statement.insert().target(), Nodes.alias(rows, SOURCE), on, clauses(filled)))
                .changes(table);
        ((SqlSelect) changes.query()).getSelectList().add(Nodes.name(SOURCE, ORDINAL.name()));
        List<Field> targets = new ArrayList<>(changes.targets());
        targets.add(ORDINAL);
        return new Rewrite.Selection(changes.query(), targets);
    }

    /** The row that would stay if they came one after the other. */
    private SqlNode oneRowForEachKey() {
        return SqlParser.parseQuery(
                "SELECT * FROM " + SqlParser.quoteName(KeptNames.OWN_ROWS) + "." + SOURCE
                        + " QUALIFY row_number() OVER (PARTITION BY "
                        + key.stream().map(SqlParser::quoteName).collect(Collectors.joining(", "))
                        + " ORDER BY " + SqlParser.quoteName(ORDINAL.name())
                        + (statement.resolution() == Resolution.REPLACE ? " DESC" : "") + ") = 1",
                Dialect.SKIFF);
    }

    /** Both sides have every column, and a name without a table means the stored row's. */
    private @Nullable SqlNode onStoredRow(@Nullable SqlNode expression) {
        return expression == null
                ? null
                : MergeQuery.qualified(alias(), expression, name -> {
                    String first = name.names.get(0);
                    return Names.match(first, table.columns().names()).isPresent()
                            && (name.isSimple()
                                    || !(first.equalsIgnoreCase(alias()) || first.equalsIgnoreCase(SOURCE)));
                });
    }

    private String alias() {
        return statement.insert().target().alias();
    }
}
