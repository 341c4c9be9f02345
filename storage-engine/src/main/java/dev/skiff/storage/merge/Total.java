package dev.skiff.storage.merge;

import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;

/** A column of integers or decimals that has the function sum or product, and so can overflow. */
public record Total(Field column, boolean product) {
    /** The largest value of the column's type. */
    public BigDecimal largest() {
        if (column.type() instanceof DecimalType decimal) {
            return new BigDecimal(BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE), decimal.scale());
        }
        return BigDecimal.valueOf(
                switch (column.type().kind()) {
                    case TINYINT -> Byte.MAX_VALUE;
                    case SMALLINT -> Short.MAX_VALUE;
                    case INT -> Integer.MAX_VALUE;
                    default -> Long.MAX_VALUE;
                });
    }

    Object zero() {
        if (column.type() instanceof DecimalType decimal) {
            return BigDecimal.valueOf(0, decimal.scale());
        }
        return column.type().kind() == TypeKind.BIGINT ? (Object) 0L : (Object) 0;
    }

    /** Whether some of the inputs, of which only bounds on their absolute values are known, may fail to combine. */
    public boolean mayFail(List<BigDecimal> magnitudes, boolean retracts) {
        BigDecimal largest = largest();
        BigDecimal bound = product ? BigDecimal.ONE : BigDecimal.ZERO;
        for (BigDecimal magnitude : magnitudes) {
            // Whole numbers are at or above whatever a product is rounded to.
            bound = product
                    ? bound.multiply(magnitude.setScale(0, RoundingMode.UP).max(BigDecimal.ONE))
                    : bound.add(magnitude);
            if (bound.compareTo(largest) > 0) {
                return true;
            }
        }
        return product && retracts;
    }
}
