package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.planner.analysis.Scope.Named;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.schema.Spelling;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.RowType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlStarExclude;
import org.apache.calcite.sql.SqlStarReplace;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/** The items of a SELECT list with the stars expanded, which other clauses refer to by name or position. */
final class SelectList {
    record Item(String label, Term term, SqlNode source) {}

    private final List<Item> items = new ArrayList<>();
    private final ExpressionResolver expressions;

    SelectList(ExpressionResolver resolver, List<SqlNode> nodes) {
        // An item may use the alias of an earlier one, where no column has that name.
        expressions = resolver.withAliases((name, column) -> column == null ? byName(name) : null);
        for (SqlNode node : nodes) {
            if (node instanceof SqlStarExclude exclude) {
                items.addAll(excluding(exclude));
            } else if (node instanceof SqlStarReplace replace) {
                items.addAll(replacing(replace));
            } else if (node instanceof SqlIdentifier id && id.isStar()) {
                items.addAll(star(id));
            } else if (resolver.block().entryOf(SqlUtil.stripAs(node)).size() == 2) {
                List<Expression.Column> pair = resolver.block().entryOf(SqlUtil.stripAs(node));
                items.add(new Item("key", resolver.block().term(pair.get(0), node), node));
                items.add(new Item("value", resolver.block().term(pair.get(1), node), node));
            } else {
                SqlNode value = SqlUtil.stripAs(node);
                Term term = expressions.resolve(value);
                items.add(new Item(label(node), term, value));
            }
        }
    }

    /** The calls of UNNEST or EXPLODE on one collection, which give a row for each of its entries. */
    static List<SqlCall> unnestCalls(List<SqlNode> nodes) {
        List<SqlCall> found = new ArrayList<>();
        nodes.forEach(node -> addUnnestCalls(node, found));
        return found;
    }

    private static void addUnnestCalls(@Nullable SqlNode node, List<SqlCall> found) {
        if (node instanceof SqlCall call && SourceResolver.isUnnest(call) && call.operandCount() == 1) {
            if (!found.contains(call)) {
                found.add(call);
            }
        } else if (node instanceof SqlCall call && !call.isA(SqlKind.QUERY)) {
            for (SqlNode operand : call.getOperandList()) {
                addUnnestCalls(operand, found);
            }
        } else if (node instanceof SqlNodeList list) {
            for (SqlNode item : list) {
                addUnnestCalls(item, found);
            }
        }
    }

    List<Item> items() {
        return items;
    }

    /** Resolves the clauses in which a name is an alias only if it is no column. */
    ExpressionResolver columnsFirst() {
        return expressions;
    }

    @Nullable
    Term byName(SqlIdentifier name) {
        List<Item> matches = Scope.matching(items, Item::label, name.getSimple());
        if (matches.isEmpty()) {
            return null;
        }
        if (!matches.stream()
                .allMatch(item -> areEqual(item.term(), matches.get(0).term()))) {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT,
                    name,
                    "'" + name.getSimple() + "' is ambiguous: more than one item of the SELECT list has that name");
        }
        return matches.get(0).term();
    }

    static boolean areEqual(Term first, Term second) {
        return (first instanceof Term.Open a && second instanceof Term.Open b)
                ? a.node().equalsDeep(b.node(), Litmus.IGNORE)
                : first.equals(second);
    }

    /** The item at the position that the node gives, or null if it is not a whole number. */
    @Nullable
    Term byPosition(SqlNode node, String clause) {
        if (!(node instanceof SqlNumericLiteral number) || !number.isInteger()) {
            return null;
        }
        BigDecimal position = number.getValueAs(BigDecimal.class);
        if (position.signum() <= 0 || position.compareTo(BigDecimal.valueOf(items.size())) > 0) {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT,
                    node,
                    clause + " position " + position + " is not in the SELECT list, which has " + items.size()
                            + (items.size() == 1 ? " column" : " columns"));
        }
        return items.get(position.intValue() - 1).term();
    }

    private String label(SqlNode node) {
        if (node.getKind() == SqlKind.AS || node.getKind() == SqlKind.DOT) {
            return Scope.text(((SqlCall) node).operand(1));
        }
        if (node instanceof SqlIdentifier id) {
            Scope.Found found = expressions.scope().find(id);
            return found != null && found.fields().isEmpty()
                    ? found.column().name()
                    : id.names.get(id.names.size() - 1);
        }
        return node instanceof SqlCall call && call.getOperator() instanceof SqlUnresolvedFunction function
                ? function.getName().toLowerCase(Locale.ROOT)
                : QueryResolver.positionalLabel(items.size());
    }

    private List<Item> star(SqlIdentifier star) {
        Scope scope = expressions.scope();
        if (star.names.size() == 1) {
            if (scope.ranges().isEmpty()) {
                throw new QueryError(ErrorCode.INVALID_STATEMENT, star, "SELECT * needs a FROM clause");
            }
            return visible(scope.columns(), star);
        }
        SqlIdentifier qualifier = star.skipLast(1);
        for (Scope level = scope; level != null && qualifier.names.size() <= 2; level = level.outer()) {
            List<Scope.Range> ranges = level.findRanges(qualifier.names);
            if (ranges.size() > 1) {
                throw new QueryError(
                        ErrorCode.INVALID_STATEMENT, star, "Table '" + Scope.text(qualifier) + "' is ambiguous");
            }
            if (ranges.size() == 1) {
                return visible(ranges.get(0).columns(), star);
            }
        }
        Scope.Found found = scope.find(qualifier);
        if (found == null
                || !found.fields().isEmpty()
                || !(found.column().value().type() instanceof RowType row)) {
            throw scope.unknown(star);
        }
        Term whole = expressions.resolve(qualifier);
        return Plans.each(row.names(), name -> new Item(name, expressions.field(star, whole, name), star));
    }

    private List<Item> visible(List<Named> columns, SqlIdentifier star) {
        List<Item> visible = new ArrayList<>();
        for (Named column : columns) {
            if (!column.hidden()) {
                visible.add(new Item(column.name(), expressions.block().term(column.value(), star), star));
            }
        }
        return visible;
    }

    private List<Item> excluding(SqlStarExclude exclude) {
        List<Item> rest = star(exclude.getStarIdentifier());
        for (SqlNode name : exclude.getExcludeList()) {
            rest.removeAll(named(rest, (SqlIdentifier) name));
        }
        if (rest.isEmpty()) {
            throw new QueryError(ErrorCode.INVALID_STATEMENT, exclude, "EXCLUDE leaves no column");
        }
        return rest;
    }

    private List<Item> replacing(SqlStarReplace replace) {
        List<Item> all = star(replace.getStarIdentifier());
        Set<Integer> replaced = new HashSet<>();
        for (SqlNode node : replace.getReplaceList()) {
            SqlNode value = ((SqlCall) node).operand(0);
            for (Item item : named(all, ((SqlCall) node).operand(1))) {
                if (!replaced.add(all.indexOf(item))) {
                    throw new QueryError(
                            ErrorCode.INVALID_STATEMENT, node, "REPLACE names '" + item.label() + "' twice");
                }
                all.set(all.indexOf(item), new Item(item.label(), expressions.resolve(value), value));
            }
        }
        return all;
    }

    private List<Item> named(List<Item> candidates, SqlIdentifier id) {
        String name = id.names.get(id.names.size() - 1);
        List<Item> matches = Scope.matching(candidates, Item::label, name);
        if (!id.isSimple()) {
            Term column = expressions.resolve(id);
            matches.removeIf(item -> !areEqual(item.term(), column));
        }
        if (matches.isEmpty()) {
            throw new QueryError(
                    ErrorCode.UNKNOWN_COLUMN,
                    id,
                    "Column '" + name + "' not found" + Spelling.suggestion(name, Plans.each(candidates, Item::label)));
        }
        return matches;
    }
}
