package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** An expression whose names and operators have been resolved. */
sealed interface Term {
    /** One that reads nothing of its own SELECT's rows: only constants, parameters and outer references. */
    record Known(Expression value) implements Term {}

    /** One that Calcite has to type and to place before or after the grouping. */
    record Open(SqlNode node) implements Term {}

    /** The terms' values, or null unless all are known. */
    static @Nullable List<Expression> known(List<Term> terms) {
        List<Expression> values = new ArrayList<>(terms.size());
        for (Term term : terms) {
            if (!(term instanceof Known known)) {
                return null;
            }
            values.add(known.value());
        }
        return values;
    }
}
