package dev.skiff.sql.planner.calcite;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.planner.analysis.QueryError;
import dev.skiff.storage.type.DataType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * Stands in Calcite's trees for any way of building an expression. The arguments that are already known are part of
 * the operator, so that Calcite never holds a literal and cannot round, re-encode or simplify one.
 */
public final class ScalarOperator extends SqlOperator {
    /**
     * What makes two operators the same.
     *
     * @param meaning a value that decides the builder, such as a function's name
     * @param known the arguments, with null for each that is an operand
     */
    public record Identity(Object meaning, List<@Nullable Expression> known) {}

    private static final int PRECEDENCE = 100;

    private final Identity identity;
    private final Function<List<Expression>, Expression> builder;

    /** Calcite compares operators by name, so each identity needs its own. */
    public ScalarOperator(String name, Identity identity, Function<List<Expression>, Expression> builder) {
        super(name, SqlKind.OTHER_FUNCTION, PRECEDENCE, PRECEDENCE, null, null, null);
        this.identity = identity;
        this.builder = builder;
    }

    Object meaning() {
        return identity.meaning();
    }

    int argumentCount() {
        return identity.known().size();
    }

    /** Null if the argument is an operand. */
    @Nullable
    Expression knownArgument(int position) {
        return identity.known().get(position);
    }

    /** All arguments, given the values of the operands. */
    List<Expression> arguments(List<Expression> operands) {
        Iterator<Expression> rest = operands.iterator();
        List<Expression> arguments = new ArrayList<>();
        for (Expression known : identity.known()) {
            arguments.add(known == null ? rest.next() : known);
        }
        return arguments;
    }

    Expression build(List<Expression> arguments) {
        return builder.apply(arguments);
    }

    @Override
    public SqlSyntax getSyntax() {
        return SqlSyntax.FUNCTION;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        List<Expression> standIns = new ArrayList<>();
        for (SqlNode operand : call.getOperandList()) {
            standIns.add(new Column(standIns.size(), CalciteTypes.fromCalcite(validator.deriveType(scope, operand))));
        }
        return CalciteTypes.toCalcite(resultType(call, standIns));
    }

    /** The type of a call, given values of the types of its operands. */
    public DataType resultType(SqlCall call, List<Expression> standIns) {
        return QueryError.locating(call.getParserPosition(), () -> build(arguments(standIns)))
                .type();
    }
}
