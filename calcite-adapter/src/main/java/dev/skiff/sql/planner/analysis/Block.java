package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.planner.calcite.GroupOperator;
import dev.skiff.sql.planner.calcite.RelImporter;
import dev.skiff.sql.planner.calcite.ScalarOperator;
import dev.skiff.sql.planner.calcite.SourceTable;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/** One SELECT on its way through Calcite: the columns of its own FROM, and the names that Calcite knows them by. */
final class Block {
    private static final Pattern CALCITE_NAME = Pattern.compile("\\bt\\d+\\.c(\\d+)\\b");

    private static final int MAX_REMEMBERED_SUBQUERIES = 200;

    private record Local(Column column, Function<SqlParserPos, SqlNode> reference, String label) {}

    private record Planned(SqlNode text, Scope scope, PlannedQuery query) {}

    private final Analysis analysis;
    private final List<Planned> subqueries = new ArrayList<>();
    private final Map<Integer, Local> locals = new HashMap<>();

    /** The columns of each generator in the SELECT list. */
    private final IdentityHashMap<SqlNode, List<Scope.Named>> entries = new IdentityHashMap<>();

    final Map<LambdaResolver.Variable, Column> variables = new HashMap<>();

    /** The window of time in GROUP BY. */
    @Nullable
    GroupWindow groupWindow;

    /** How many lambdas lie around the expression that is being resolved. */
    int openLambdas;

    Block(Analysis analysis) {
        this.analysis = analysis;
    }

    /** Makes the query an item of FROM, and returns the node that refers to it. */
    SqlNode add(PlannedQuery source) {
        List<Column> distinct = source.columns().stream().distinct().toList();
        String table = analysis.calcite().register(new SourceTable(source.plan(), distinct));
        for (int i = 0; i < source.columns().size(); i++) {
            Column column = source.columns().get(i);
            List<String> name = List.of(table, SourceTable.fieldName(column));
            locals.putIfAbsent(
                    column.index(),
                    new Local(
                            column,
                            position -> new SqlIdentifier(name, position),
                            source.labels().get(i)));
        }
        return new SqlIdentifier(table, SqlParserPos.ZERO);
    }

    /** Plans a subquery of this SELECT, unless the same one has been. */
    @SuppressWarnings("ReferenceEquality")
    PlannedQuery subquery(SqlNode text, Scope scope) {
        for (Planned earlier : subqueries) {
            if (earlier.scope() == scope && earlier.text().equalsDeep(text, Litmus.IGNORE)) {
                return earlier.query();
            }
        }
        PlannedQuery query = analysis.queries.resolve(text, scope, List.of());
        if (subqueries.size() < MAX_REMEMBERED_SUBQUERIES && Plans.isDeterministic(query.plan())) {
            subqueries.add(new Planned(text, scope, query));
        }
        return query;
    }

    /** Makes known the columns of some generators of the SELECT list, whose rows come side by side. */
    void addEntries(List<SqlCall> calls, ExpressionResolver expressions) {
        List<Term> collections = new ArrayList<>();
        List<Column> defined = new ArrayList<>();
        for (SqlCall call : calls) {
            Generator generator = Objects.requireNonNull(Generator.of(call));
            Term collection = analysis.terms.apply(
                    generator, call, expressions.resolveAll(call.getOperandList()), generator::collection);
            Generator.Output output = generator.output(typeOf(collection), analysis.columns);
            collections.add(collection);
            defined.addAll(output.defined());
            entries.put(call, output.columns());
        }
        AtomicBoolean unnested = new AtomicBoolean();
        for (Column column : defined) {
            Entry entry = new Entry(column, defined, unnested);
            locals.put(
                    column.index(),
                    new Local(
                            column,
                            position -> analysis.terms.call(entry, position, collections, values -> column),
                            "unnest"));
        }
    }

    /** None if the node is no generator of the SELECT list. */
    List<Scope.Named> entryOf(SqlNode node) {
        return entries.getOrDefault(node, List.of());
    }

    /** The term for a value that may read the columns of this block and of outer ones. */
    Term term(Expression value, SqlNode source) {
        if (value instanceof Column column) {
            Local local = locals.get(column.index());
            return local == null
                    ? new Term.Known(value)
                    : new Term.Open(local.reference().apply(source.getParserPosition()));
        }
        List<Column> read = own(ColumnSets.of(value));
        return analysis.terms.apply(
                value,
                source,
                Plans.each(read, column -> term(column, source)),
                operands -> ColumnSets.substitute(value, ColumnSets.pair(read, operands)));
    }

    /**
     * An aggregate in a subquery that reads none of the subquery's columns is one of this block's. The subquery gets
     * its result as it gets any outer reference.
     */
    Column aggregateForSubquery(GroupOperator operator, SqlNode source, List<Expression> operands) {
        Column result = analysis.columns.create(resultType(operator, source, operands));
        SqlNode call =
                analysis.terms.group(operator.form(), source, Plans.each(operands, value -> term(value, source)));
        locals.put(result.index(), new Local(result, position -> call, ""));
        return result;
    }

    /** The type that Calcite will find for a term of this block. */
    DataType typeOf(Term term) {
        return term instanceof Term.Open open
                ? typeOf(open.node())
                : ((Term.Known) term).value().type();
    }

    private DataType typeOf(SqlNode node) {
        if (node instanceof SqlIdentifier name) {
            return Objects.requireNonNull(locals.get(SourceTable.columnNumber(name.names.get(1))))
                    .column()
                    .type();
        }
        SqlCall call = (SqlCall) node;
        if (call.getKind() == SqlKind.OVER) {
            return typeOf(call.<SqlNode>operand(0));
        }
        List<Expression> standIns = new ArrayList<>();
        for (SqlNode operand : call.getOperandList()) {
            standIns.add(new Column(standIns.size(), typeOf(operand)));
        }
        return call.getOperator() instanceof GroupOperator group
                ? resultType(group, call, standIns)
                : ((ScalarOperator) call.getOperator()).resultType(call, standIns);
    }

    private static DataType resultType(GroupOperator operator, SqlNode source, List<Expression> operands) {
        return operator.form().function() == null
                ? GroupOperator.GROUPING_TYPE
                : QueryError.locating(source.getParserPosition(), () -> operator.build(operands))
                        .type();
    }

    /** Those of the columns that this block's FROM supplies. */
    List<Column> own(BitSet columns) {
        List<Column> own = new ArrayList<>();
        columns.stream().mapToObj(locals::get).forEach(local -> {
            if (local != null) {
                own.add(local.column());
            }
        });
        return own;
    }

    /** Has Calcite plan the SELECT, which has a label for each item. */
    PlannedQuery plan(SqlSelect select, List<String> labels) {
        RelImporter.Imported imported = new RelImporter(analysis).convert(select, this::withUserNames);
        List<Column> columns = Plans.each(imported.fields().subList(0, labels.size()), Column.class::cast);
        return new PlannedQuery(imported.plan(), columns, labels);
    }

    private String withUserNames(String message) {
        // Calcite quotes names, and each operator has a number of its own.
        return CALCITE_NAME.matcher(message.replaceAll("`|#\\d+", "")).replaceAll(name -> {
            Local local = locals.get(Integer.valueOf(name.group(1)));
            return Matcher.quoteReplacement(local == null ? name.group() : local.label());
        });
    }
}
