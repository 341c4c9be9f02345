package dev.skiff.sql.expression;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiFunction;

/** Walks expressions on the heap instead of the stack. A node that occurs in several places is visited once. */
final class Trees {
    private record Visit<R>(Expression node, List<Expression> children, List<R> results) {
        Visit(Expression node) {
            this(node, node.children(), new ArrayList<>());
        }
    }

    private Trees() {}

    /** Computes a result for each node from the results of its children, and returns the root's. */
    static <R> R fold(Expression root, BiFunction<Expression, List<R>, R> combine) {
        IdentityHashMap<Expression, R> done = new IdentityHashMap<>(4);
        Deque<Visit<R>> path = new ArrayDeque<>();
        path.push(new Visit<>(root));
        while (true) {
            Visit<R> visit = path.element();
            if (visit.results().size() < visit.children().size()) {
                Expression child = visit.children().get(visit.results().size());
                R known = done.get(child);
                if (known == null) {
                    path.push(new Visit<>(child));
                } else {
                    visit.results().add(known);
                }
                continue;
            }
            R result = combine.apply(path.pop().node(), visit.results());
            if (path.isEmpty()) {
                return result;
            }
            done.put(visit.node(), result);
            path.element().results().add(result);
        }
    }

    /** Children come before their parents. */
    static List<Expression> nodes(Expression root) {
        List<Expression> nodes = new ArrayList<>();
        Trees.<Boolean>fold(root, (node, children) -> nodes.add(node));
        return nodes;
    }

    /** The node on these children; the very same object if they are its own. */
    static Expression rebuilt(Expression node, List<Expression> children) {
        List<Expression> old = node.children();
        for (int i = 0; i < old.size(); i++) {
            if (old.get(i) != children.get(i)) {
                return node.withChildren(children);
            }
        }
        return node;
    }
}
