package dev.skiff.sql.pipeline;

import dev.skiff.sql.expression.Expression;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.task.Tally;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;

/** A plan as indented lines, with how its scans will be read or else with what each node did. */
final class Explanation {
    private final RunScope scope;
    private final NodeText text = new NodeText();
    private final List<String> lines = new ArrayList<>();
    private final IdentityHashMap<PlanNode, Integer> sharedNumbers = new IdentityHashMap<>();

    private Explanation(RunScope scope) {
        this.scope = scope;
    }

    static List<String> of(PlanNode plan, RunScope scope) {
        Explanation explanation = new Explanation(scope);
        explanation.add(plan, 0);
        return explanation.lines;
    }

    static String bytes(long count) {
        return count < 10_000 ? count + " B" : count < 10_000_000 ? count / 1000 + " kB" : count / 1_000_000 + " MB";
    }

    static String time(long nanos) {
        return String.format(Locale.ROOT, "%.1f ms", (double) nanos / 1e6);
    }

    private void add(PlanNode node, int depth) {
        StringBuilder line = new StringBuilder("  ".repeat(depth)).append(text.describe(node));
        boolean shownBefore = sharedNumbers.containsKey(node);
        if (node instanceof PlanNode.Materialize) {
            sharedNumbers.putIfAbsent(node, sharedNumbers.size() + 1);
            line.append(" #").append(sharedNumbers.get(node)).append(shownBefore ? ", as above" : "");
        }
        Profile.Work work = scope.profile().of(node);
        if (node instanceof PlanNode.Scan scan) {
            line.append(work == null ? ", " + plannedRead(scan) : actualRead(scan, work));
        }
        if (work != null && !shownBefore) {
            line.append(" (").append(effort(node, work)).append(')');
        }
        lines.add(line.toString());
        if (!shownBefore) {
            node.inputs().forEach(input -> add(input, depth + 1));
        }
    }

    /** Filters whose parameters get their values only while the plan runs cannot prune here. */
    private String plannedRead(PlanNode.Scan scan) {
        List<Expression> known = scan.filters().stream().filter(this::isBound).toList();
        Expression limit = scan.limit();
        boolean limited = limit != null && isBound(limit) && scan.filters().isEmpty();
        PlanNode.Scan planned = new PlanNode.Scan(scan.relation(), scan.columns(), known, limited ? limit : null);
        return new ScanFlow(scope, planned, List.of()).plan(scope.context()).description();
    }

    private boolean isBound(Expression expression) {
        return PlanFacts.parameters(expression).stream()
                .allMatch(index -> index < scope.variables().parameters().size());
    }

    private static String actualRead(PlanNode.Scan scan, Profile.Work work) {
        List<String> names = scan.relation().rowType().names();
        List<String> filters = work.dynamicFilters.stream()
                .map(filter -> names.get(filter.column()) + " " + filter.test())
                .toList();
        return (filters.isEmpty() ? "" : ", dynamic filters=" + filters)
                + (work.scanDescription.isEmpty() ? "" : ", " + work.scanDescription);
    }

    private static String effort(PlanNode node, Profile.Work work) {
        long runs = work.runs.sum();
        if (runs == 0) {
            return "not run";
        }
        String effort = "rows=" + work.rows + ", time=" + time(work.nanos.sum()) + (runs > 1 ? ", runs=" + runs : "");
        return node instanceof PlanNode.Scan && !work.scanDescription.equals(ScanPlan.GUARDED)
                ? effort + ", files opened=" + work.tally.get(Tally.Counter.DATA_FILES_OPENED) + ", bytes read="
                        + bytes(work.tally.get(Tally.Counter.BYTES_READ)) + skippedByIndexes(work.tally)
                : effort;
    }

    private static String skippedByIndexes(Tally tally) {
        long rows = tally.get(Tally.Counter.ROWS_SKIPPED_BY_INDEX);
        return rows == 0 ? "" : ", rows skipped by indexes=" + rows;
    }
}
