package dev.skiff.sql.adapter;

import java.util.function.BiFunction;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.Statement;
import org.apache.calcite.linq4j.tree.Types;

/** The way from Calcite's generated code back to the adapter, whose classes that code cannot see. */
final class Callback {
    private Callback() {}

    /** The statement {@code return rows.apply(root, argument)}. */
    static <T> Statement returning(
            EnumerableRelImplementor implementor, Expression argument, BiFunction<DataContext, T, Enumerable<?>> rows) {
        Expression call = Expressions.call(
                implementor.stash(rows, BiFunction.class),
                Types.lookupMethod(BiFunction.class, "apply", Object.class, Object.class),
                DataContext.ROOT,
                argument);
        return Expressions.return_(null, Expressions.convert_(call, Enumerable.class));
    }
}
