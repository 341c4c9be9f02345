package dev.skiff.sql.pipeline;

import dev.skiff.sql.expression.Expression;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Facts about plans. */
final class PlanFacts {
    private PlanFacts() {}

    /** Every node once. */
    static List<PlanNode> nodes(PlanNode root) {
        Set<PlanNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<PlanNode> nodes = new ArrayList<>();
        Deque<PlanNode> open = new ArrayDeque<>(List.of(root));
        while (!open.isEmpty()) {
            PlanNode node = open.pop();
            if (seen.add(node)) {
                nodes.add(node);
                open.addAll(node.inputs());
            }
        }
        return nodes;
    }

    /** The node's own expressions, without its inputs'. */
    static List<Expression> expressions(PlanNode node) {
        Stream<@Nullable Expression> all = Stream.empty();
        if (node instanceof PlanNode.Scan scan) {
            all = Stream.concat(scan.filters().stream(), Stream.ofNullable(scan.limit()));
        } else if (node instanceof PlanNode.Values values) {
            all = values.rows().stream().flatMap(List::stream);
        } else if (node instanceof PlanNode.Filter filter) {
            all = Stream.of(filter.condition());
        } else if (node instanceof PlanNode.Project project) {
            return project.expressions();
        } else if (node instanceof PlanNode.Join join) {
            all = Stream.ofNullable(join.residual());
        } else if (node instanceof PlanNode.Sort sort) {
            all = Stream.of(sort.offset(), sort.limit());
        } else if (node instanceof PlanNode.Limit limit) {
            all = Stream.of(limit.offset(), limit.limit());
        } else if (node instanceof PlanNode.Window window) {
            all = window.calls().stream()
                    .flatMap(call -> Stream.of(
                            call.frame().start().offset(), call.frame().end().offset()));
        }
        return all.filter(Objects::nonNull).toList();
    }

    static Set<Integer> parameters(Expression expression) {
        Set<Integer> indexes = new HashSet<>();
        Deque<Expression> open = new ArrayDeque<>(List.of(expression));
        while (!open.isEmpty()) {
            Expression node = open.pop();
            if (node instanceof Expression.Parameter parameter) {
                indexes.add(parameter.index());
            }
            open.addAll(node.children());
        }
        return indexes;
    }

    /** Refuses a plan in which something would wait for the end of a stream that has none. */
    static void checkStreams(PlanNode root) {
        if (nodes(root).stream()
                .anyMatch(node ->
                        node instanceof PlanNode.Scan scan && scan.relation().isEndless())) {
            isEndless(root);
        }
    }

    static boolean isEndless(PlanNode node) {
        if (node instanceof PlanNode.Scan scan) {
            return scan.relation().isEndless();
        }
        boolean endless = false;
        for (int i = 0; i < node.inputs().size(); i++) {
            if (isEndless(node.inputs().get(i))) {
                String blocking = waitsForEnd(node, i);
                if (blocking != null) {
                    throw new SkiffException(
                            ErrorCode.UNSUPPORTED,
                            blocking + " would wait for the end of a stream, which has none; "
                                    + "leave out STREAM, or take a part of the stream with LIMIT first");
                }
                endless = true;
            }
        }
        return endless && !(node instanceof PlanNode.Limit limit && limit.limit() != null);
    }

    /** What the user calls this node, if it needs all of that input before it can return all its rows. */
    private static @Nullable String waitsForEnd(PlanNode node, int input) {
        if (node instanceof PlanNode.Join join) {
            return input == 0 && !join.kind().endsWithBuildRows() ? null : "This join";
        }
        if (node instanceof PlanNode.Correlate) {
            return input == 0 ? null : "A subquery";
        }
        if (node instanceof PlanNode.UnionAll) {
            return input == node.inputs().size() - 1 ? null : "UNION ALL";
        }
        if (node instanceof PlanNode.Aggregate) {
            return "An aggregate, GROUP BY or DISTINCT";
        }
        if (node instanceof PlanNode.Sort) {
            return "ORDER BY";
        }
        if (node instanceof PlanNode.Window) {
            return "A window function";
        }
        if (node instanceof PlanNode.SetOperation operation) {
            return operation.kind().name();
        }
        return node instanceof PlanNode.Recursive || node instanceof PlanNode.Materialize
                ? "WITH or EXPLAIN ANALYZE"
                : null;
    }
}
