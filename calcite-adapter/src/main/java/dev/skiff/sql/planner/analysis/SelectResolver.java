package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.parser.Nodes;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Resolves the clauses of one SELECT, but for OFFSET and LIMIT, and has Calcite plan it. */
final class SelectResolver {
    private static final int MAX_GROUPING_SETS = 4096;

    private final Analysis analysis;
    private final Block block;
    private final Terms terms;
    private final SqlSelect select;
    private final FromResolver.@Nullable From from;
    private final SelectList list;
    private final List<Term> groupKeys = new ArrayList<>();

    SelectResolver(Analysis analysis, SqlSelect select, Scope outer) {
        this.block = new Block(analysis);
        this.terms = analysis.terms;
        this.select = select;
        this.analysis = analysis;
        FromResolver sources = new FromResolver(analysis, block, outer);
        FromResolver.From own = select.getFrom() == null ? null : sources.resolve(select.getFrom());
        Scope scope = own == null ? outer.enter(List.of(), List.of()) : outer.enter(own.ranges(), own.columns());
        List<SqlCall> unnests = SelectList.unnestCalls(select.getSelectList());
        PlannedQuery entries = unnests.isEmpty()
                ? null
                : new SourceResolver(analysis, outer, scope, null, 0)
                        .entries(unnests.get(0), Plans.each(unnests, call -> call.operand(0)), false);
        from = entries == null ? own : sources.withEntries(own, entries);
        if (entries != null) {
            block.addEntries(unnests, entries);
        }
        analysis.openBlocks.add(block);
        list = new SelectList(
                new ExpressionResolver(analysis, block, scope, ExpressionResolver.Aliases.NONE, select.getWindowList()),
                select.getSelectList());
    }

    /** The order is the SELECT's own, or one that follows it. */
    PlannedQuery resolve(List<SqlNode> order, List<DataType> targetTypes) {
        SqlParserPos position = select.getParserPosition();
        List<SqlNode> items = new ArrayList<>();
        for (SelectList.Item item : list.items()) {
            boolean targeted = items.size() < targetTypes.size();
            items.add(terms.node(
                    item.source(), targeted ? typed(item.term(), targetTypes.get(items.size())) : item.term()));
        }
        SqlNodeList group = groupBy();
        ExpressionResolver afterGrouping = list.columnsFirst().withAliases(this::aliasAfterGrouping);
        List<SqlNode> keywords = select.isDistinct() ? List.of(SqlSelectKeyword.DISTINCT.symbol(position)) : List.of();
        SqlSelect resolved = new SqlSelect(
                position,
                new SqlNodeList(keywords, position),
                new SqlNodeList(items, position),
                from == null ? null : from.node(),
                condition(select.getWhere(), list.columnsFirst()),
                group,
                condition(select.getHaving(), afterGrouping),
                null,
                condition(select.getQualify(), afterGrouping),
                order.isEmpty()
                        ? null
                        : new SqlNodeList(Plans.each(withoutAll(order), key -> sortKey(key, afterGrouping)), position),
                null,
                null,
                null);
        analysis.openBlocks.remove(block);
        return block.plan(resolved, Plans.each(list.items(), SelectList.Item::label));
    }

    /** Gives NULL, or a parameter without a type, that of its target. */
    private static Term typed(Term term, DataType target) {
        return term instanceof Term.Known known && known.value().type() == SimpleType.NULL
                ? new Term.Known(Expressions.cast(known.value(), target))
                : term;
    }

    private @Nullable SqlNode condition(@Nullable SqlNode node, ExpressionResolver expressions) {
        return node == null ? null : terms.condition(node, expressions.resolve(node));
    }

    /** A name that is both a column and an aggregate's alias means the alias, unless the column is a key. */
    private @Nullable Term aliasAfterGrouping(SqlIdentifier name, Scope.@Nullable Named column) {
        if (column == null) {
            return list.byName(name);
        }
        Term term = block.term(column.value(), name);
        boolean grouped = select.getGroup() != null || select.getHaving() != null;
        if (!grouped
                || term instanceof Term.Known
                || groupKeys.stream().anyMatch(key -> SelectList.areEqual(key, term))) {
            return null;
        }
        Term item = list.byName(name);
        return item != null && hasAggregate(item) ? item : null;
    }

    private static boolean hasAggregate(Term term) {
        return term instanceof Term.Open open && hasAggregate(open.node());
    }

    private static boolean hasAggregate(@Nullable SqlNode node) {
        return node instanceof SqlCall call
                && (call.getOperator().isAggregator()
                        || call.getOperandList().stream().anyMatch(SelectResolver::hasAggregate));
    }

    /** {@code ORDER BY ALL} stands for the positions of all items. */
    private List<SqlNode> withoutAll(List<SqlNode> order) {
        SortItem first = SortItem.of(order.get(0));
        if (order.size() > 1
                || !(first.value() instanceof SqlLiteral word && word.getValue() == SqlSelectKeyword.ALL)) {
            return order;
        }
        return IntStream.rangeClosed(1, list.items().size())
                .mapToObj(position -> first.around(Nodes.number(position)))
                .toList();
    }

    private SqlNode sortKey(SqlNode node, ExpressionResolver expressions) {
        SortItem item = SortItem.of(node);
        SqlNode value = item.value();
        Term term = value instanceof SqlIdentifier id && id.isSimple()
                ? list.byName(id)
                : list.byPosition(value, "ORDER BY");
        return item.around(terms.node(value, term == null ? expressions.resolve(value) : term));
    }

    private @Nullable SqlNodeList groupBy() {
        SqlNodeList group = select.getGroup();
        if (group == null) {
            return null;
        }
        if (countSets(group, false) > MAX_GROUPING_SETS) {
            throw new QueryError(
                    ErrorCode.LIMIT_EXCEEDED,
                    group,
                    "GROUP BY may have at most " + MAX_GROUPING_SETS + " grouping sets");
        }
        return new SqlNodeList(Plans.each(group, this::groupItem), group.getParserPosition());
    }

    private static double countSets(List<SqlNode> items, boolean alternatives) {
        double count = alternatives ? 0 : 1;
        for (SqlNode item : items) {
            List<SqlNode> operands = item instanceof SqlCall call ? call.getOperandList() : List.of();
            double sets = switch (item.getKind()) {
                case CUBE -> Math.pow(2, operands.size());
                case ROLLUP -> operands.size() + 1;
                case GROUPING_SETS -> countSets(operands, true);
                case GROUP_BY_DISTINCT -> countSets(operands, false);
                default -> 1;
            };
            count = alternatives ? count + sets : count * sets;
        }
        return count;
    }

    private SqlNode groupItem(SqlNode node) {
        if (node instanceof SqlNodeList empty) {
            return new SqlNodeList(empty.getParserPosition());
        }
        SqlKind kind = node.getKind();
        if (kind == SqlKind.ROLLUP
                || kind == SqlKind.CUBE
                || kind == SqlKind.GROUPING_SETS
                || kind == SqlKind.GROUP_BY_DISTINCT
                || kind == SqlKind.ROW) {
            SqlCall call = (SqlCall) node;
            List<SqlNode> operands = Plans.each(call.getOperandList(), this::groupItem);
            return call.getOperator().createCall(call.getParserPosition(), operands);
        }
        ExpressionResolver expressions = list.columnsFirst();
        Term item = node instanceof SqlIdentifier id && id.isSimple() && isNoSingleColumn(id)
                ? list.byName(id)
                : list.byPosition(node, "GROUP BY");
        Term key = item == null ? expressions.resolve(node) : item;
        groupKeys.add(key);
        return terms.node(node, key);
    }

    private boolean isNoSingleColumn(SqlIdentifier id) {
        return from == null
                || Scope.matching(from.columns(), Scope.Named::name, id.getSimple())
                                .size()
                        != 1;
    }
}
