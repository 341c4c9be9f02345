package dev.skiff.sql.adapter;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.apache.calcite.adapter.enumerable.CallImplementor;
import org.apache.calcite.adapter.enumerable.NullPolicy;
import org.apache.calcite.adapter.enumerable.RexImpTable;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.FunctionParameter;
import org.apache.calcite.schema.ImplementableFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperandCountRange;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlOperandCountRanges;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeTransforms;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** A function that returns its argument under another type. Calcite neither casts the value to that type nor folds the call. */
final class AsItIs extends SqlUserDefinedFunction {
    private static final ImplementableFunction IDENTITY = new ImplementableFunction() {
        @Override
        public List<FunctionParameter> getParameters() {
            return List.of();
        }

        @Override
        public CallImplementor getImplementor() {
            return RexImpTable.createImplementor(
                    (translator, call, operands) -> SqlTypeUtil.isDecimal(call.getType())
                                    && operands.get(0).getType() == String.class
                            ? Expressions.call(
                                    Expressions.new_(BigDecimal.class, operands.get(0)),
                                    "setScale",
                                    Expressions.constant(call.getType().getScale()),
                                    Expressions.constant(RoundingMode.HALF_UP))
                            : operands.get(0),
                    NullPolicy.STRICT,
                    false);
        }
    };

    private AsItIs(SqlReturnTypeInference type) {
        super(new SqlIdentifier("AS_IT_IS", SqlParserPos.ZERO), SqlKind.OTHER_FUNCTION, type, null, null, IDENTITY);
    }

    /** The type must have the value's Java class, or be a DECIMAL that the value spells, which is rounded half up. */
    static SqlNode call(SqlNode value, RelDataType type) {
        return new AsItIs(ReturnTypes.explicit(type).andThen(SqlTypeTransforms.TO_NULLABLE))
                .createCall(value.getParserPosition(), value);
    }

    /** The value in its own type, which Calcite cannot merge with what is around it. */
    static SqlNode call(SqlNode value) {
        return new AsItIs(ReturnTypes.ARG0).createCall(value.getParserPosition(), value);
    }

    /** The argument if the node is such a call, and otherwise the node. */
    static RexNode unwrap(RexNode node) {
        return node instanceof RexCall call && call.getOperator() instanceof AsItIs
                ? call.getOperands().get(0)
                : node;
    }

    /** It is in no operator table, where the validator would look it up. */
    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        validator.deriveType(scope, call.operand(0));
        return inferReturnType(new SqlCallBinding(validator, scope, call));
    }

    @Override
    public SqlOperandCountRange getOperandCountRange() {
        return SqlOperandCountRanges.of(1);
    }

    @Override
    public boolean isDynamicFunction() {
        return true;
    }
}
