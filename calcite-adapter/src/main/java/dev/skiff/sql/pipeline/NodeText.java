package dev.skiff.sql.pipeline;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.JoinKey;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.operator.WindowCall;
import dev.skiff.sql.operator.WindowFrame;
import dev.skiff.sql.operator.join.RangeBound;
import dev.skiff.storage.error.Secrets;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Describes nodes. A column goes by its name in its table, or by the text that computes it if that is short. */
final class NodeText {
    private static final int MAX_NAME_LENGTH = 40;

    private final IdentityHashMap<PlanNode, List<String>> knownNames = new IdentityHashMap<>();

    String describe(PlanNode node) {
        List<String> input = new ArrayList<>();
        node.inputs().stream().limit(2).forEach(each -> input.addAll(names(each)));
        if (node instanceof PlanNode.Scan scan) {
            return "Scan " + Secrets.hide(scan.relation().name()) + ", columns=" + names(scan)
                    + list(
                            "filters",
                            texts(scan.filters(), scan.relation().rowType().names()))
                    + value("limit", scan.limit(), input);
        } else if (node instanceof PlanNode.Values values) {
            return "Values, rows=" + values.rows().size();
        } else if (node instanceof PlanNode.Filter filter) {
            return "Filter " + filter.condition().describe(input);
        } else if (node instanceof PlanNode.Project project) {
            return "Project " + texts(project.expressions(), input);
        } else if (node instanceof PlanNode.Aggregate aggregate) {
            return "Aggregate" + list("keys", pick(aggregate.keys(), input))
                    + list(
                            "sets",
                            aggregate.groupingSets().stream()
                                    .map(set -> pick(set, input))
                                    .toList())
                    + list(
                            "calls",
                            aggregate.calls().stream()
                                    .map(call -> call(call, input))
                                    .toList());
        } else if (node instanceof PlanNode.Join join) {
            return method(join)
                    + kind(join.kind())
                    + list(
                            "keys",
                            join.keys().stream().map(key -> key(key, join)).toList())
                    + value("condition", join.residual(), input);
        } else if (node instanceof PlanNode.Sort sort) {
            return (sort.limit() == null ? "Sort " : "TopN ")
                    + order(sort.keys(), input)
                    + value("offset", sort.offset(), input)
                    + value("limit", sort.limit(), input);
        } else if (node instanceof PlanNode.Limit limit) {
            return "Limit" + value("offset", limit.offset(), input) + value("limit", limit.limit(), input);
        } else if (node instanceof PlanNode.SetOperation operation) {
            return (operation.kind() == PlanNode.SetOperation.Kind.INTERSECT ? "Intersect" : "Except")
                    + (operation.all() ? "All" : "");
        } else if (node instanceof PlanNode.Window window) {
            return "Window" + list("partition", pick(window.partitionBy(), input))
                    + list("order", order(window.orderBy(), input))
                    + (window.limit() == null ? "" : ", top=" + window.limit().most())
                    + list(
                            "calls",
                            window.calls().stream()
                                    .map(call -> call(call, input))
                                    .toList());
        } else if (node instanceof PlanNode.Unnest unnest) {
            return "Unnest " + pick(unnest.collections(), input) + (unnest.ordinality() ? ", with ordinality" : "")
                    + (unnest.outer() ? ", outer" : "");
        } else if (node instanceof PlanNode.Correlate correlate) {
            return "Correlate " + kind(correlate.kind())
                    + list(
                            "on",
                            correlate.bindings().stream()
                                    .map(binding -> input.get(binding.column()))
                                    .toList());
        } else if (node instanceof PlanNode.Recursive recursive) {
            return "Recursive " + recursive.name() + (recursive.distinct() ? ", distinct" : "");
        } else if (node instanceof PlanNode.WorkingTable table) {
            return "WorkingTable " + table.name();
        }
        return node instanceof PlanNode.UnionAll ? "UnionAll" : "Materialize";
    }

    private List<String> names(PlanNode node) {
        List<String> names = knownNames.get(node);
        if (names == null) {
            names = new ArrayList<>(leadingNames(node));
            int width = node.types().size();
            for (int i = 0; i < width; i++) {
                if (i == names.size()) {
                    names.add("#" + i);
                } else if (names.get(i).length() > MAX_NAME_LENGTH && !(node instanceof PlanNode.Scan)) {
                    names.set(i, "#" + i);
                }
            }
            knownNames.put(node, names);
        }
        return names;
    }

    /** The names of the first columns; the others get numbers. */
    private List<String> leadingNames(PlanNode node) {
        if (node instanceof PlanNode.Scan scan) {
            return scan.relation().rowType().project(scan.columns()).names();
        }
        if (node.inputs().isEmpty()) {
            return List.of();
        }
        if (node instanceof PlanNode.UnionAll) {
            return IntStream.range(0, node.types().size())
                    .mapToObj(column -> unitedName(node, column))
                    .toList();
        }
        List<String> input = names(node.inputs().get(0));
        if (node instanceof PlanNode.Project project) {
            return texts(project.expressions(), input);
        }
        List<String> names = new ArrayList<>(input);
        if (node instanceof PlanNode.Aggregate aggregate) {
            names = new ArrayList<>(pick(aggregate.keys(), input));
            names.addAll(
                    aggregate.calls().stream().map(call -> call(call, input)).toList());
        } else if (node instanceof PlanNode.Window window) {
            names.addAll(window.calls().stream()
                    .map(call -> call(call.call(), input))
                    .toList());
        } else if (node instanceof PlanNode.Join join && join.kind().returnsBuildColumns()) {
            names = new ArrayList<>(join.kind().returnsProbeColumns() ? input : List.of());
            names.addAll(names(join.build()));
        } else if (node instanceof PlanNode.Correlate correlate
                && correlate.kind().returnsBuildColumns()) {
            names.addAll(names(correlate.right()));
        }
        return names;
    }

    /** A constant of one input would misname what all of them give. */
    private String unitedName(PlanNode union, int column) {
        return union.inputs().stream()
                .filter(input -> !(input instanceof PlanNode.Project project
                        && project.expressions().get(column) instanceof Expression.Literal))
                .map(input -> names(input).get(column))
                .findFirst()
                .orElse("#" + column);
    }

    private String key(JoinKey key, PlanNode.Join join) {
        String operator = switch (key.nulls()) {
            case NEVER_MATCH -> " = ";
            case MATCH -> " IS NOT DISTINCT FROM ";
            case UNKNOWN -> " IN ";
        };
        return names(join.probe()).get(key.probe())
                + operator
                + names(join.build()).get(key.build());
    }

    private static String method(PlanNode.Join join) {
        if (!join.keys().isEmpty()) {
            return "HashJoin ";
        }
        return RangeBound.of(join.residual(), join.probe().types().size()).isEmpty() ? "NestedLoopJoin " : "RangeJoin ";
    }

    private static String kind(JoinKind kind) {
        return kind.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static String call(WindowCall call, List<String> input) {
        return call(call.call(), input)
                + (call.ignoreNulls() ? " IGNORE NULLS" : "")
                + (call.frame().equals(WindowFrame.DEFAULT) ? "" : " " + call.frame());
    }

    private static String call(AggregateCall call, List<String> input) {
        return call.function() + "(" + (call.distinct() ? "DISTINCT " : "")
                + String.join(", ", pick(call.arguments(), input))
                + (call.orderBy().isEmpty() ? "" : " ORDER BY " + String.join(", ", order(call.orderBy(), input)))
                + ")" + (call.filter() == AggregateCall.NO_FILTER ? "" : " FILTER (" + input.get(call.filter()) + ")");
    }

    private static List<String> order(List<SortKey> keys, List<String> input) {
        return keys.stream()
                .map(key -> input.get(key.column())
                        + (key.descending() ? " DESC" : "")
                        + (key.nullsFirst() ? " NULLS FIRST" : ""))
                .toList();
    }

    private static List<String> pick(List<Integer> columns, List<String> input) {
        return columns.stream().map(input::get).toList();
    }

    private static List<String> texts(List<Expression> expressions, List<String> input) {
        return expressions.stream()
                .map(expression -> expression.describe(input))
                .toList();
    }

    private static String list(String label, List<?> items) {
        return items.isEmpty() ? "" : ", " + label + "=" + items;
    }

    private static String value(String label, @Nullable Expression value, List<String> input) {
        return value == null ? "" : ", " + label + "=" + value.describe(input);
    }
}
