package dev.skiff.sql.adapter;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DecimalType;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a plan over Skiff's tables in which Calcite, having too few digits for the common type of two decimals, would
 * compare or unite a column without the end of its fraction.
 */
final class DecimalCasts extends RelHomogeneousShuttle {
    private final int maxPrecision;
    private boolean readsSkiff;
    private @Nullable RexCall cutting;

    private DecimalCasts(int maxPrecision) {
        this.maxPrecision = maxPrecision;
    }

    static void check(RelNode plan) {
        int maxPrecision = plan.getCluster().getTypeFactory().getTypeSystem().getMaxPrecision(SqlTypeName.DECIMAL);
        if (maxPrecision >= DecimalType.MAX_PRECISION) {
            return;
        }
        DecimalCasts search = new DecimalCasts(maxPrecision);
        plan.accept(search);
        if (search.readsSkiff && search.cutting != null) {
            throw new SkiffException(
                    ErrorCode.NUMERIC_OVERFLOW,
                    "Calcite would cut a " + search.cutting.getOperands().get(0).getType() + " to "
                            + search.cutting.getType() + ". " + ColumnTypes.MORE_DIGITS);
        }
    }

    @Override
    public RelNode visit(RelNode node) {
        readsSkiff |= node instanceof WholeTable;
        node.accept(new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                cutting = call.isA(SqlKind.CAST) && cuts(call.getOperands().get(0), call.getType()) ? call : cutting;
                return super.visitCall(call);
            }

            @Override
            public RexNode visitSubQuery(RexSubQuery query) {
                query.rel.accept(DecimalCasts.this);
                return super.visitSubQuery(query);
            }
        });
        return super.visit(node);
    }

    private boolean cuts(RexNode value, RelDataType to) {
        return RexUtil.isReferenceOrAccess(value, false)
                && SqlTypeUtil.isDecimal(value.getType())
                && SqlTypeUtil.isDecimal(to)
                && to.getPrecision() == maxPrecision
                && to.getScale() < value.getType().getScale();
    }
}
