package dev.skiff.storage.bucket;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;

/** Hive's hash of a row: a polynomial in 31 over the hashes of its values, without the sign bit. */
final class HiveHash {
    private static final long NANOS_PER_MILLI = 1_000_000;

    private HiveHash() {}

    static int[] hash(List<? extends Vector> columns, int size) {
        int[] hashes = new int[size];
        for (Vector column : columns) {
            FlatVector values = column.flatten();
            for (int row = 0; row < size; row++) {
                hashes[row] = (31 * hashes[row] + (values.isNull(row) ? 0 : hash(values, row))) & Integer.MAX_VALUE;
            }
        }
        return hashes;
    }

    /** Adding zero makes -0.0 hash as 0.0. */
    private static int hash(FlatVector values, int row) {
        return switch (values.type().kind()) {
            case BOOLEAN -> ((BooleanVector) values).get(row) ? 1 : 0;
            case TINYINT, SMALLINT, INT, DATE -> ((IntVector) values).get(row);
            case BIGINT -> Long.hashCode(((LongVector) values).get(row));
            case TIME -> (int) (((LongVector) values).get(row) / NANOS_PER_MILLI);
            case FLOAT -> Float.hashCode((float) ((DoubleVector) values).get(row) + 0.0f);
            case DOUBLE -> Double.hashCode(((DoubleVector) values).get(row) + 0.0);
            case STRING, BINARY -> hashBytes((BytesVector) values, row);
            case DECIMAL -> {
                BigDecimal shortest = ((BigDecimal) Objects.requireNonNull(values.getObject(row))).stripTrailingZeros();
                yield shortest.setScale(Math.max(0, shortest.scale())).hashCode();
            }
            case TIMESTAMP,
                    TIMESTAMP_LTZ,
                    INTERVAL_MONTHS,
                    INTERVAL_MICROS,
                    ARRAY,
                    MAP,
                    MULTISET,
                    ROW,
                    NULL,
                    VARIANT,
                    BLOB,
                    OPAQUE ->
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "'bucket-function.type' = 'hive' cannot hash a key of type " + values.type());
        };
    }

    private static int hashBytes(BytesVector values, int row) {
        int hash = 0;
        for (int i = values.start(row); i < values.end(row); i++) {
            hash = 31 * hash + values.data()[i];
        }
        return hash;
    }
}
