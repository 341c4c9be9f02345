package dev.skiff.sql.function;

import dev.skiff.sql.function.compare.Comparisons;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Invocation;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.text.EncodingFunction;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;

/** Choices among values. Those that skip arguments, as CASE does, have no kernel: the evaluator turns them into one. */
enum ConditionalFunction implements ScalarFunction {
    COALESCE("coalesce, ifnull, nvl(value T...) T", "The first value that is not NULL.", "coalesce(NULL, 2, 3) => 2"),
    NULLIF("nullif(a ANY, b ANY) ANY", "NULL if `a = b`, or else `a`.", "nullif(5, 5) => NULL"),
    IF(
            "if, iif, iff(condition BOOLEAN, then T, otherwise T?) T",
            "`then` if the condition is true, or else `otherwise`.",
            "if(1 > 2, 'yes', 'no') => no"),
    NVL2(
            "nvl2(value ANY, then T, otherwise T) T",
            "`then` if the value is not NULL, or else `otherwise`.",
            "nvl2(NULL, 1, 2) => 2"),
    DECODE(
            "decode(value ANY, search ANY, result ANY, more ANY?...) ANY; (text STRING, format STRING) BYTES; (data BYTES, charset STRING) STRING",
            "The result after the first search value that equals the value; a last, unpaired argument is the default. With two arguments, the reverse of `encode`.",
            "decode(2, 1, 'one', 2, 'two', 'many') => two"),
    GREATEST("greatest(value T...) T", "The greatest value, leaving out NULLs.", "greatest(1, NULL, 3) => 3"),
    LEAST("least(value T...) T", "The least value, leaving out NULLs.", "least('b', 'a') => a"),
    ISNULL("isnull(value ANY) BOOLEAN", "`value IS NULL`.", "isnull(1) => false"),
    ISNOTNULL("isnotnull(value ANY) BOOLEAN", "`value IS NOT NULL`.", "isnotnull(1) => true"),
    NANVL(
            "nanvl(x DOUBLE, otherwise DOUBLE) DOUBLE",
            "`x` unless it is NaN.",
            "nanvl(CAST('NaN' AS DOUBLE), 0) => 0.0");

    private final Declaration declaration;

    ConditionalFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.CONDITIONAL, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        return switch (this) {
            case COALESCE, IF, NVL2 -> lazy(call);
            case NULLIF -> nullIf(call);
            case DECODE -> call.count() == 2 ? EncodingFunction.decode(call) : decode(call);
            case GREATEST -> call.compares().seesNulls().kernel(invocation -> extreme(invocation, 1));
            case LEAST -> call.compares().seesNulls().kernel(invocation -> extreme(invocation, -1));
            case ISNULL, ISNOTNULL -> call.seesNulls().eachRow(row -> (row.nullable(0) == null) == (this == ISNULL));
            case NANVL ->
                call.seesNulls()
                        .eachRow(row -> row.nullable(Double.valueOf(Double.NaN).equals(row.nullable(0)) ? 1 : 0));
        };
    }

    private static BoundFunction lazy(Binding call) {
        return call.seesNulls().kernel(invocation -> {
            throw new SkiffException(ErrorCode.INTERNAL, invocation.name() + " has to be evaluated as a CASE");
        });
    }

    private static BoundFunction nullIf(Binding call) {
        FunctionCatalog.bind("=", call.arguments());
        if (call.kind(1) == TypeKind.NULL) {
            call.cast(1, call.type(0));
        } else if (call.kind(0) == TypeKind.NULL) {
            call.cast(0, call.type(1));
        }
        return lazy(call.returns(call.type(0)));
    }

    private static BoundFunction decode(Binding call) {
        List<Integer> results = new ArrayList<>();
        for (int i = 1; i < call.count(); i += 2) {
            if (i + 1 < call.count()) {
                FunctionCatalog.bind("=", List.of(call.argument(0), call.argument(i)));
            }
            results.add(Math.min(i + 1, call.count() - 1));
        }
        return lazy(call.returns(call.unify(results)));
    }

    private static FlatVector extreme(Invocation call, int direction) {
        VectorBuilder results = VectorBuilder.of(call.resultType(), call.size());
        for (int row = 0; row < call.size(); row++) {
            FlatVector best = call.argument(0);
            int bestIndex = call.index(0, row);
            for (int argument = 1; argument < call.argumentCount(); argument++) {
                FlatVector values = call.argument(argument);
                int index = call.index(argument, row);
                if (!values.isNull(index)
                        && (best.isNull(bestIndex)
                                || direction * Integer.signum(Comparisons.compareRows(values, index, best, bestIndex))
                                        > 0)) {
                    best = values;
                    bestIndex = index;
                }
            }
            results.appendRow(best, bestIndex);
        }
        return results.build();
    }
}
