package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.parser.query.Construct;
import dev.skiff.sql.parser.query.DistinctOn;
import dev.skiff.sql.parser.query.NameChecks;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.fun.SqlInternalOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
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
        this(analysis, select, outer.around(select.getFrom()), new Block(analysis));
    }

    private SelectResolver(Analysis analysis, SqlSelect select, Scope outer, Block block) {
        this(analysis, select, outer, block, from(analysis, select, outer, block));
    }

    private static FromResolver.@Nullable From from(Analysis analysis, SqlSelect select, Scope outer, Block block) {
        block.groupWindow = select.getGroup() == null ? null : GroupWindow.resolve(analysis, block, select, outer);
        if (block.groupWindow != null) {
            return block.groupWindow.from();
        }
        return select.getFrom() == null ? null : new FromResolver(analysis, block, outer).resolve(select.getFrom());
    }

    /** For a SELECT whose FROM the block has already. */
    SelectResolver(Analysis analysis, SqlSelect select, Scope outer, Block block, FromResolver.@Nullable From from) {
        this.block = block;
        this.terms = analysis.terms;
        this.select = select;
        this.analysis = analysis;
        this.from = from;
        Scope scope = from == null ? outer.enter(List.of(), List.of()) : outer.enter(from.ranges(), from.columns());
        ExpressionResolver expressions =
                new ExpressionResolver(analysis, block, scope, ExpressionResolver.Aliases.NONE, select.getWindowList());
        analysis.openBlocks.add(block);
        List<SqlCall> sideBySide = new ArrayList<>();
        for (SqlCall call : SelectList.generatorCalls(select.getSelectList())) {
            if (Objects.requireNonNull(Generator.of(call)).multipliesOthers()) {
                block.addEntries(List.of(call), expressions);
            } else {
                sideBySide.add(call);
            }
        }
        block.addEntries(sideBySide, expressions);
        list = new SelectList(expressions, select.getSelectList());
    }

    /** The order is the SELECT's own, or one that follows it. */
    PlannedQuery resolve(List<SqlNode> orderItems, List<DataType> targetTypes) {
        SqlParserPos position = select.getParserPosition();
        List<SqlNode> items = new ArrayList<>();
        for (SelectList.Item item : list.items()) {
            boolean targeted = items.size() < targetTypes.size();
            items.add(terms.node(
                    item.source(), targeted ? typed(item.term(), targetTypes.get(items.size())) : item.term()));
        }
        SqlNodeList group = groupBy();
        ExpressionResolver afterGrouping = list.columnsFirst().withAliases(this::aliasAfterGrouping);
        List<SqlNode> order = new ArrayList<>();
        for (SqlNode item : orderItems) {
            if (NameChecks.is(item)) {
                checkNames((SqlCall) item, afterGrouping);
            } else {
                order.add(item);
            }
        }
        List<SqlNode> keywords = select.isDistinct() ? List.of(SqlSelectKeyword.DISTINCT.symbol(position)) : List.of();
        SqlSelect resolved = new SqlSelect(
                position,
                new SqlNodeList(keywords, position),
                new SqlNodeList(items, position),
                from == null ? null : from.node(),
                block.groupWindow == null ? condition(select.getWhere(), list.columnsFirst()) : null,
                group,
                condition(select.getHaving(), afterGrouping),
                null,
                qualify(afterGrouping),
                order.isEmpty()
                        ? null
                        : new SqlNodeList(Plans.each(withoutAll(order), key -> sortKey(key, afterGrouping)), position),
                null,
                null,
                null);
        analysis.openBlocks.remove(block);
        PlannedQuery query = block.plan(resolved, Plans.each(list.items(), SelectList.Item::label));
        for (int i = 0; i < items.size(); i++) {
            if (LookupTime.isCall(list.items().get(i).source())) {
                analysis.columns.markProcessingTime(query.columns().get(i));
            }
        }
        return query;
    }

    private void checkNames(SqlCall clause, ExpressionResolver expressions) {
        Scope scope = expressions.scope();
        for (SqlNode operand : clause.getOperandList()) {
            if (Construct.FOR_UPDATE_OF.is(clause) && operand instanceof SqlIdentifier name) {
                if (scope.findRange(name) == null && scope.find(name) == null) {
                    throw new QueryError(
                            ErrorCode.UNKNOWN_TABLE,
                            name,
                            "FOR UPDATE OF names '" + Scope.text(name) + "', which is no table or column in FROM");
                }
            } else if (!(operand instanceof SqlIdentifier id && id.isSimple() && list.byName(id) != null)) {
                block.typeOf(expressions.resolve(operand));
            }
        }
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

    private @Nullable SqlNode qualify(ExpressionResolver expressions) {
        return select.getQualify() instanceof DistinctOn.Choice choice
                ? terms.call(
                        Entry.AFTERWARDS,
                        choice.getParserPosition(),
                        List.of(expressions.resolve(choice)),
                        Expressions::and)
                : condition(select.getQualify(), expressions);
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
        return item.around(terms.node(value, item.key(expressions, term == null ? expressions.resolve(value) : term)));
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
        SqlParserPos position = group.getParserPosition();
        List<List<SqlNode>> sets = product(group);
        if (sets.size() == 1 && !sets.get(0).isEmpty()) {
            return new SqlNodeList(sets.get(0), position);
        }
        SqlNode all = SqlStdOperatorTable.GROUPING_SETS.createCall(
                position,
                Plans.each(
                        sets,
                        keys -> keys.isEmpty()
                                ? new SqlNodeList(position)
                                : SqlStdOperatorTable.ROW.createCall(position, keys)));
        boolean distinct = group.get(0).getKind() == SqlKind.GROUP_BY_DISTINCT;
        return SqlNodeList.of(distinct ? SqlInternalOperators.GROUP_BY_DISTINCT.createCall(position, all) : all);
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

    /** The grouping sets of items side by side. Calcite would expand them too, but loses some where a key repeats. */
    private List<List<SqlNode>> product(List<SqlNode> items) {
        List<List<SqlNode>> sets = List.of(List.of());
        for (SqlNode item : items) {
            sets = product(sets, sets(item));
        }
        return sets;
    }

    private static List<List<SqlNode>> product(List<List<SqlNode>> left, List<List<SqlNode>> right) {
        return left.stream()
                .flatMap(first -> right.stream().map(second -> Plans.<SqlNode>concat(first, second)))
                .toList();
    }

    private List<List<SqlNode>> sets(SqlNode item) {
        if (item instanceof SqlNodeList) {
            return List.of(List.of());
        }
        if (block.groupWindow != null && item.equals(block.groupWindow.call())) {
            return List.of(Plans.each(block.groupWindow.keys(block), key -> terms.node(item, key)));
        }
        List<SqlNode> operands = item instanceof SqlCall call ? call.getOperandList() : List.of();
        return switch (item.getKind()) {
            case ROW, GROUP_BY_DISTINCT -> product(operands);
            case GROUPING_SETS ->
                operands.stream().flatMap(operand -> sets(operand).stream()).toList();
            case ROLLUP, CUBE -> {
                List<List<SqlNode>> sets = List.of(List.of());
                for (SqlNode operand : operands) {
                    List<List<SqlNode>> extended = item.getKind() == SqlKind.CUBE ? sets : sets.subList(0, 1);
                    sets = Plans.concat(product(extended, sets(operand)), sets);
                }
                yield sets;
            }
            default -> List.of(List.of(groupKey(item)));
        };
    }

    private SqlNode groupKey(SqlNode node) {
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
