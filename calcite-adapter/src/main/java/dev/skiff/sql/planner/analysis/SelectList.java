package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.parser.query.Construct;
import dev.skiff.sql.parser.query.Nodes;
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
import java.util.Objects;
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
                items.addAll(replacing(star(replace.getStarIdentifier()), replace.getReplaceList()));
            } else if (Construct.EXCLUDE_AND_REPLACE.is(node) && node instanceof SqlCall both) {
                items.addAll(replacing(excluding(both.operand(0)), both.operand(1)));
            } else if (Construct.NAMED_COLUMNS.is(node) && node instanceof SqlCall named) {
                items.addAll(generated(named.operand(0), named.<SqlNodeList>operand(1)));
            } else if (node instanceof SqlIdentifier id && id.isStar()) {
                items.addAll(star(id));
            } else if (namesItsColumns(SqlUtil.stripAs(node))) {
                // A label that the parser has made of the item's text has no position.
                SqlNode alias = node.getKind() == SqlKind.AS ? ((SqlCall) node).operand(1) : null;
                boolean written = alias != null && !alias.getParserPosition().equals(Nodes.NOWHERE);
                items.addAll(generated(SqlUtil.stripAs(node), alias != null && written ? List.of(alias) : List.of()));
            } else {
                SqlNode value = SqlUtil.stripAs(node);
                Term term = expressions.resolve(value);
                items.add(new Item(label(node), term, value));
            }
        }
    }

    private boolean namesItsColumns(SqlNode value) {
        int count = expressions.block().entryOf(value).size();
        return count > 1
                || (count == 1 && !Objects.requireNonNull(Generator.of(value)).isUnnest());
    }

    /** The columns of a generator, under their own names if there are no aliases. */
    private List<Item> generated(SqlNode call, List<SqlNode> aliases) {
        List<Named> columns = expressions.block().entryOf(call);
        if (!aliases.isEmpty() && aliases.size() != columns.size()) {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT,
                    call,
                    columns.isEmpty()
                            ? "Only a function that gives rows, such as posexplode, takes a list of aliases"
                            : "This gives " + columns.size()
                                    + " columns, so write AS and as many names in parentheses");
        }
        List<Item> generated = new ArrayList<>();
        for (Named column : columns) {
            String label =
                    aliases.isEmpty() ? column.name() : Scope.text((SqlIdentifier) aliases.get(generated.size()));
            generated.add(new Item(label, expressions.block().term(column.value(), call), call));
        }
        return generated;
    }

    /** The calls of a {@link Generator} in the items, outside their subqueries. */
    static List<SqlCall> generatorCalls(List<SqlNode> nodes) {
        List<SqlCall> found = new ArrayList<>();
        nodes.forEach(node -> addGeneratorCalls(node, found));
        return found;
    }

    private static void addGeneratorCalls(@Nullable SqlNode node, List<SqlCall> found) {
        if (node instanceof SqlCall call && Generator.of(call) != null) {
            if (!found.contains(call)) {
                found.add(call);
            }
        } else if (node instanceof SqlCall call && !call.isA(SqlKind.QUERY) && !Construct.LAMBDA.is(call)) {
            for (SqlNode operand : call.getOperandList()) {
                addGeneratorCalls(operand, found);
            }
        } else if (node instanceof SqlNodeList list) {
            for (SqlNode item : list) {
                addGeneratorCalls(item, found);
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
        Scope.Range range = scope.findRange(qualifier);
        if (range != null) {
            return visible(range.columns(), star);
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

    private List<Item> replacing(List<Item> all, SqlNodeList replacements) {
        Set<Integer> replaced = new HashSet<>();
        for (SqlNode node : replacements) {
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
