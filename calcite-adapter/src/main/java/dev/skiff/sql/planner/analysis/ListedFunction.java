package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.function.FunctionCatalog;
import dev.skiff.sql.function.LambdaFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.operator.GroupFunction;
import java.util.ArrayList;
import java.util.List;

/** One spelling of a function, as listings and suggestions give it. Only here are the catalogs of all kinds joined. */
public record ListedFunction(String name, Kind kind, String description) {
    /** A function that takes a lambda counts as a scalar one. */
    public enum Kind {
        OPERATOR,
        SCALAR,
        GROUP
    }

    /** A name comes twice if it is both a scalar function's and an aggregate's. Of equally near names, the first is suggested. */
    public static List<ListedFunction> all() {
        List<ListedFunction> all = new ArrayList<>();
        for (GroupFunction function : GroupFunction.all()) {
            for (String name : function.declaration().names()) {
                all.add(new ListedFunction(
                        name, Kind.GROUP, function.declaration().doc()));
            }
        }
        for (LambdaFunction function : LambdaFunction.values()) {
            for (String name : function.declaration().names()) {
                if (FunctionCatalog.find(name).isEmpty()) {
                    all.add(new ListedFunction(
                            name, Kind.SCALAR, function.declaration().doc()));
                }
            }
        }
        for (ScalarFunction function : FunctionCatalog.all()) {
            Kind kind = function.category() == Category.OPERATOR ? Kind.OPERATOR : Kind.SCALAR;
            for (String name : function.declaration().names()) {
                all.add(new ListedFunction(name, kind, function.declaration().doc()));
            }
        }
        return all;
    }
}
