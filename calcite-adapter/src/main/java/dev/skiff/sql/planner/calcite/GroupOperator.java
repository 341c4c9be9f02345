package dev.skiff.sql.planner.calcite;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.planner.analysis.QueryError;
import dev.skiff.sql.planner.logical.GroupCall;
import dev.skiff.sql.planner.logical.Ordering;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/** Stands in Calcite's trees for an aggregate or window function. Its operands: arguments, sort keys, filter. */
public final class GroupOperator extends SqlAggFunction {
    /** The direction of one sort key. */
    public record Direction(boolean descending, boolean nullsFirst) {}

    /**
     * Everything about a call but its operands.
     *
     * @param function null for GROUPING, which reads no rows
     * @param countsGroups whether the frame, which Calcite takes for ROWS, was written with GROUPS
     */
    public record Form(
            @Nullable GroupFunction function,
            boolean distinct,
            List<Direction> order,
            boolean filtered,
            boolean ignoreNulls,
            boolean countsGroups) {}

    public static final DataType GROUPING_TYPE = SimpleType.BIGINT;

    private final Form form;
    private final String spelling;

    /** @param spelling the function's name in the first call of this form, for messages */
    public GroupOperator(String name, Form form, String spelling) {
        super(
                name,
                null,
                SqlKind.OTHER_FUNCTION,
                null,
                null,
                null,
                SqlFunctionCategory.SYSTEM,
                false,
                false,
                Optionality.FORBIDDEN);
        this.form = form;
        this.spelling = spelling;
    }

    public Form form() {
        return form;
    }

    public GroupCall build(List<Expression> operands) {
        int arguments = operands.size() - form.order().size() - (form.filtered() ? 1 : 0);
        List<Expression> given = operands.subList(0, arguments);
        GroupCall plain = GroupCall.of(
                Objects.requireNonNull(form.function()).bind(spelling, Plans.each(given, Expression::type)), given);
        List<Ordering> order = new ArrayList<>();
        for (Direction direction : form.order()) {
            order.add(new Ordering(
                    operands.get(arguments + order.size()), direction.descending(), direction.nullsFirst()));
        }
        Expression filter = form.filtered() ? Expressions.and(operands.get(operands.size() - 1)) : null;
        return new GroupCall(plain.function(), plain.arguments(), form.distinct(), filter, order);
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        return inferReturnType(new SqlCallBinding(validator, scope, call));
    }

    @Override
    public RelDataType inferReturnType(SqlOperatorBinding binding) {
        if (form.function() == null) {
            return CalciteTypes.toCalcite(GROUPING_TYPE);
        }
        List<Expression> standIns = new ArrayList<>();
        for (int i = 0; i < binding.getOperandCount(); i++) {
            standIns.add(new Column(i, CalciteTypes.fromCalcite(binding.getOperandType(i))));
        }
        SqlParserPos position =
                binding instanceof SqlCallBinding call ? call.getCall().getParserPosition() : SqlParserPos.ZERO;
        return CalciteTypes.toCalcite(
                QueryError.locating(position, () -> build(standIns)).type());
    }
}
