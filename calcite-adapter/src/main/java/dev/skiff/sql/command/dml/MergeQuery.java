package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Defaults;
import dev.skiff.sql.parser.MergeClause;
import dev.skiff.sql.parser.MergeClause.Action;
import dev.skiff.sql.parser.MergeClause.Match;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/**
 * The query that a MERGE becomes. It joins source and target, and gives the target's old row, the number of
 * the first clause that applies (or -1), and then the values of each clause in turn.
 */
final class MergeQuery {
    private static final String UNNAMED_SOURCE = "$source";
    private static final String SOURCE_MARKER = "$in_source";

    private final Statement.Merge statement;
    private final String sourceAlias;

    MergeQuery(Statement.Merge statement) {
        this.statement = statement;
        sourceAlias = sourceAlias(statement);
    }

    static String sourceAlias(Statement.Merge statement) {
        return Objects.requireNonNullElse(Nodes.nameInFrom(statement.source()), UNNAMED_SOURCE);
    }

    static AssignedParts assigned(TargetTable table, MergeClause clause) {
        return clause.columns() == null
                ? AssignedParts.columns(table, table.allPositions())
                : AssignedParts.named(table, clause.columns());
    }

    Rewrite.Selection changes(TargetTable table) {
        List<Field> targets = new ArrayList<>(table.oldRow());
        List<SqlNode> items = new ArrayList<>(table.references(targets));
        targets.add(new Field("clause", SimpleType.INT));
        items.add(clauseNumber(table));
        for (int number = 0; number < statement.clauses().size(); number++) {
            MergeClause clause = statement.clauses().get(number);
            AssignedParts parts = assigned(table, clause);
            List<Field> fields = parts.fields();
            List<@Nullable SqlNode> values = clause.values();
            if (values != null) {
                table.checkValueCount(parts.positions(), values.size());
            }
            for (int i = 0; i < fields.size(); i++) {
                Field column = fields.get(i);
                SqlNode value = values == null
                        ? Nodes.name(sourceAlias, column.name())
                        : inScope(table, clause, Defaults.orDefault(values.get(i), column));
                targets.add(column);
                items.add(value instanceof SqlCall ? onlyFor(number, table, value) : value);
            }
        }
        return new Rewrite.Selection(Nodes.select(items, join(table, joinType()), null), targets);
    }

    private JoinType joinType() {
        boolean allSource = has(clause -> clause.match() == Match.ONLY_SOURCE);
        if (marksSource()) {
            return allSource ? JoinType.FULL : JoinType.RIGHT;
        }
        return allSource ? JoinType.LEFT : JoinType.INNER;
    }

    private boolean marksSource() {
        return has(clause -> clause.match() == Match.ONLY_TARGET);
    }

    private SqlNode join(TargetTable table, JoinType type) {
        SqlNode source = statement.source();
        if (marksSource()) {
            SqlNode marker = Nodes.alias(Nodes.number(1), SOURCE_MARKER);
            source = Nodes.alias(
                    Nodes.select(List.of(SqlIdentifier.star(Nodes.NOWHERE), marker), source, null), sourceAlias);
        } else if (sourceAlias.equals(UNNAMED_SOURCE) && !(source instanceof SqlJoin)) {
            source = Nodes.alias(source, sourceAlias);
        }
        return Nodes.join(source, type, table.from(), statement.on());
    }

    private SqlNode clauseNumber(TargetTable table) {
        List<SqlNode> conditions = new ArrayList<>();
        List<SqlNode> numbers = new ArrayList<>();
        for (int number = 0; number < statement.clauses().size(); number++) {
            MergeClause clause = statement.clauses().get(number);

            SqlNode match = matches(table, clause.match());
            conditions.add(
                    clause.condition() == null
                            ? match
                            : call(SqlStdOperatorTable.AND, match, inScope(table, clause, clause.condition())));
            numbers.add(Nodes.number(clause.action() == Action.NOTHING ? -1 : number));
        }
        return choice(conditions, numbers, Nodes.number(-1));
    }

    /** The outer join leaves NULL in the target's identity, or in the source's marker, where that side has no row. */
    private SqlNode matches(TargetTable table, Match match) {
        SqlNode target = table.references(table.identity()).get(0);
        SqlNode source = Nodes.name(sourceAlias, SOURCE_MARKER);
        SqlNode inTarget = call(SqlStdOperatorTable.IS_NOT_NULL, target);
        return switch (match) {
            case ONLY_SOURCE -> call(SqlStdOperatorTable.IS_NULL, target);
            case ONLY_TARGET -> call(SqlStdOperatorTable.IS_NULL, source);
            case BOTH ->
                marksSource()
                        ? call(SqlStdOperatorTable.AND, inTarget, call(SqlStdOperatorTable.IS_NOT_NULL, source))
                        : inTarget;
        };
    }

    /** A value must not be computed, and so perhaps fail, for rows that its clause does not apply to. */
    private SqlNode onlyFor(int number, TargetTable table, SqlNode value) {
        SqlNode applies = call(SqlStdOperatorTable.EQUALS, clauseNumber(table), Nodes.number(number));
        return choice(List.of(applies), List.of(value), SqlLiteral.createNull(Nodes.NOWHERE));
    }

    /** Where a clause has a row of only one side, a bare column name means that side's. */
    private SqlNode inScope(TargetTable table, MergeClause clause, SqlNode expression) {
        if (clause.match() == Match.BOTH || statement.source() instanceof SqlJoin) {
            return expression;
        }
        String side = clause.match() == Match.ONLY_SOURCE
                ? sourceAlias
                : statement.target().alias();
        return qualified(side, expression, name -> name.isSimple() && !table.leavesToVariable(name.getSimple()));
    }

    /** The expression with the alias before those names, outside subqueries, that pass the test. */
    static SqlNode qualified(String side, SqlNode expression, Predicate<SqlIdentifier> test) {
        return Objects.requireNonNull(expression.accept(new SqlShuttle() {
            @Override
            public SqlNode visit(SqlIdentifier name) {
                return test.test(name)
                        ? new SqlIdentifier(
                                Stream.concat(Stream.of(side), name.names.stream())
                                        .toList(),
                                name.getParserPosition())
                        : name;
            }

            @Override
            public @Nullable SqlNode visit(SqlCall call) {
                if (call.getKind() == SqlKind.DOT) {
                    return call.getOperator()
                            .createCall(
                                    call.getParserPosition(), call.operand(0).accept(this), call.operand(1));
                }
                return call.isA(SqlKind.QUERY) ? call : super.visit(call);
            }
        }));
    }

    private boolean has(Predicate<MergeClause> test) {
        return statement.clauses().stream().anyMatch(test);
    }

    private static SqlNode choice(List<SqlNode> conditions, List<SqlNode> results, SqlNode otherwise) {
        return new SqlCase(
                Nodes.NOWHERE,
                null,
                new SqlNodeList(conditions, Nodes.NOWHERE),
                new SqlNodeList(results, Nodes.NOWHERE),
                otherwise);
    }

    private static SqlNode call(SqlOperator operator, SqlNode... operands) {
        return operator.createCall(Nodes.NOWHERE, operands);
    }
}
