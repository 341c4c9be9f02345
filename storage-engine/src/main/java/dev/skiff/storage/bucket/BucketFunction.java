package dev.skiff.storage.bucket;

import dev.skiff.storage.row.RowHasher;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;

/** Buckets are never merged with each other, so each function must agree with Paimon's for every value. */
public enum BucketFunction {
    DEFAULT,
    MOD,
    HIVE;

    public static BucketFunction of(TableSchema schema) {
        return schema.options().choice("bucket-function.type", DEFAULT);
    }

    /** The bucket of each row, given the columns at the schema's {@code bucketKeyPositions} in the table's types. */
    public int[] buckets(List<? extends Vector> bucketKey, int size, int totalBuckets) {
        if (this == MOD) {
            return remainders(bucketKey.get(0).flatten(), size, totalBuckets);
        }
        int[] buckets = this == HIVE ? HiveHash.hash(bucketKey, size) : RowHasher.hash(bucketKey, size);
        for (int row = 0; row < size; row++) {
            buckets[row] = Math.abs(buckets[row] % totalBuckets);
        }
        return buckets;
    }

    /** NULL counts as 0. */
    private static int[] remainders(FlatVector key, int size, int totalBuckets) {
        int[] buckets = new int[size];
        for (int row = 0; row < size; row++) {
            if (!key.isNull(row)) {
                long value = key instanceof IntVector ints ? ints.get(row) : ((LongVector) key).get(row);
                buckets[row] = Math.floorMod(value, totalBuckets);
            }
        }
        return buckets;
    }
}
