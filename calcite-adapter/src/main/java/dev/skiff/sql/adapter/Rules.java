package dev.skiff.sql.adapter;

import dev.skiff.storage.source.ScanRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.adapter.enumerable.EnumerableTableModifyRule;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptRuleOperand;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalTableModify;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.apache.calcite.util.mapping.Mapping;
import org.apache.calcite.util.mapping.Mappings;

/** The planner rules, which push filters, columns and limits into a scan, and take over the changes to Skiff's tables. */
final class Rules {
    private static final List<RelOptRule> ALL = List.of(
            new Rule("SkiffScanRule", Rules::scan, WholeTable.class),
            new Rule("SkiffFilterRule", Rules::pushFilter, LogicalFilter.class, PushedScan.class),
            new Rule("SkiffProjectRule", Rules::pushColumns, LogicalProject.class, PushedScan.class),
            new Rule(
                    "SkiffProjectRule:Filter",
                    Rules::pushColumns,
                    LogicalProject.class,
                    LogicalFilter.class,
                    PushedScan.class),
            new Rule("SkiffAggregateRule", Rules::pushColumns, LogicalAggregate.class, PushedScan.class),
            new Rule(
                    "SkiffAggregateRule:Filter",
                    Rules::pushColumns,
                    LogicalAggregate.class,
                    LogicalFilter.class,
                    PushedScan.class),
            new Rule("SkiffLimitRule", Rules::pushLimit, LogicalSort.class, PushedScan.class),
            new Rule("SkiffEnumerableRule", Rules::implement, PushedScan.class),
            new Rule("SkiffModifyRule", Rules::modify, LogicalTableModify.class));

    /** Calcite's own rule would also offer to change Skiff's tables, as Java collections. */
    private static final RelOptRule MODIFY_OTHER_TABLES = EnumerableTableModifyRule.DEFAULT_CONFIG
            .withConversion(
                    LogicalTableModify.class,
                    modify -> modify.getTable().unwrap(SkiffTable.class) == null,
                    Convention.NONE,
                    EnumerableConvention.INSTANCE,
                    "EnumerableTableModificationRule:NotSkiff")
            .toRule();

    private Rules() {}

    static void addTo(RelOptPlanner planner) {
        ALL.forEach(planner::addRule);
        if (planner.removeRule(EnumerableRules.ENUMERABLE_TABLE_MODIFICATION_RULE)) {
            planner.addRule(MODIFY_OTHER_TABLES);
        }
    }

    private static void scan(RelOptRuleCall call) {
        call.transformTo(PushedScan.of(call.rel(0)));
    }

    private static void implement(RelOptRuleCall call) {
        PushedScan scan = call.rel(0);
        call.transformTo(new SkiffScan(scan, scan.getTraitSet().replace(EnumerableConvention.INSTANCE)));
    }

    private static void pushFilter(RelOptRuleCall call) {
        LogicalFilter filter = call.rel(0);
        PushedScan scan = call.rel(1);
        Read read = scan.read();
        RexShuttle onTable = renumbering(read.columns()::get);
        List<RexNode> pushed = new ArrayList<>();
        List<RexNode> kept = new ArrayList<>();
        for (RexNode part : RelOptUtil.conjunctions(filter.getCondition())) {
            RexNode plain = RexUtil.expandSearch(scan.getCluster().getRexBuilder(), null, part)
                    .accept(onTable);
            if (Conditions.canTranslate(plain, read.table().columns())) {
                pushed.add(plain);
            } else {
                kept.add(part);
            }
        }
        if (!pushed.isEmpty() && !read.isLimited() && filter.getVariablesSet().isEmpty()) {
            call.transformTo(call.builder()
                    .push(scan.with(read.withFilters(pushed)))
                    .filter(kept)
                    .build());
        }
    }

    /** The rule's nodes are a projection or an aggregate, perhaps a filter that stays with Calcite, and the scan. */
    private static void pushColumns(RelOptRuleCall call) {
        RelNode top = call.rel(0);
        PushedScan scan = (PushedScan) Util.last(call.getRelList());
        RexNode condition = call.rel(1) instanceof LogicalFilter filter ? filter.getCondition() : null;
        List<Integer> used = (top instanceof Project project
                        ? RelOptUtil.InputFinder.bits(project.getProjects(), condition)
                        : RelOptUtil.InputFinder.bits(List.of(), condition)
                                .union(ImmutableBitSet.of(RelOptUtil.getAllFields((Aggregate) top))))
                .asList();
        List<Integer> columns = scan.read().columns();
        if (used.size() == columns.size()
                || call.getRelList().stream()
                        .anyMatch(node -> !node.getVariablesSet().isEmpty())) {
            return;
        }
        RexShuttle onUsed = renumbering(used::indexOf);
        RelNode input = scan.with(
                scan.read().withColumns(used.stream().map(columns::get).toList()));
        if (condition != null) {
            input = LogicalFilter.create(input, condition.accept(onUsed));
        }
        if (top instanceof Project project) {
            call.transformTo(project.copy(
                    project.getTraitSet(), input, onUsed.apply(project.getProjects()), project.getRowType()));
        } else {
            Aggregate aggregate = (Aggregate) top;
            Mapping mapping = Mappings.target(used, columns.size());
            call.transformTo(aggregate.copy(
                    aggregate.getTraitSet(),
                    input,
                    Mappings.apply(mapping, aggregate.getGroupSet()),
                    Mappings.apply2(mapping, aggregate.getGroupSets()),
                    aggregate.getAggCallList().stream()
                            .map(each -> each.transform(mapping))
                            .toList()));
        }
    }

    private static void pushLimit(RelOptRuleCall call) {
        LogicalSort sort = call.rel(0);
        PushedScan scan = call.rel(1);
        if (sort.getCollation().getFieldCollations().isEmpty()
                && !scan.read().isLimited()
                && sort.fetch instanceof RexLiteral
                && (sort.offset == null || sort.offset instanceof RexLiteral)) {
            long offset = sort.offset == null ? 0 : RexLiteral.longValue(sort.offset);
            long limit = RexLiteral.longValue(sort.fetch);
            if (limit < ScanRequest.NO_LIMIT - offset) {
                call.transformTo(scan.with(scan.read().withLimit(offset, limit)));
            }
        }
    }

    private static void modify(RelOptRuleCall call) {
        LogicalTableModify modify = call.rel(0);
        SkiffTable table = modify.getTable().unwrap(SkiffTable.class);
        if (table == null) {
            return;
        }
        List<String> names = table.columns().names();
        List<String> assigned =
                modify.isInsert() ? names : Objects.requireNonNullElse(modify.getUpdateColumnList(), List.of());
        RelNode input =
                modify.isUpdate() || modify.isDelete() ? WriteInput.of(modify, call.builder()) : modify.getInput();
        RelTraitSet enumerable = modify.getCluster().traitSetOf(EnumerableConvention.INSTANCE);
        call.transformTo(new SkiffModify(
                enumerable,
                call.getPlanner().changeTraits(input, enumerable),
                modify.getTable(),
                new Write(
                        table,
                        modify.getOperation(),
                        assigned.stream().map(names::indexOf).toList())));
    }

    private static RexShuttle renumbering(IntUnaryOperator position) {
        return new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return new RexInputRef(position.applyAsInt(column.getIndex()), column.getType());
            }
        };
    }

    /** A rule for a chain of logical nodes, each the input of the one before. Calcite's newer form needs generated code. */
    @SuppressWarnings("deprecation")
    private static final class Rule extends RelOptRule {
        private final Consumer<RelOptRuleCall> action;

        @SafeVarargs
        Rule(String name, Consumer<RelOptRuleCall> action, Class<? extends RelNode>... nodes) {
            super(chain(List.of(nodes)), name);
            this.action = action;
        }

        private static RelOptRuleOperand chain(List<Class<? extends RelNode>> nodes) {
            return operand(nodes.get(0), Convention.NONE, nodes.size() == 1 ? any() : some(chain(Util.skip(nodes))));
        }

        @Override
        public void onMatch(RelOptRuleCall call) {
            action.accept(call);
        }
    }
}
