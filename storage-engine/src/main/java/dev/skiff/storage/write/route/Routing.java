package dev.skiff.storage.write.route;

import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.write.FileChanges;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Buffered rows with their places.
 *
 * @param buckets the row numbers of each bucket, ascending
 * @param index the hash index files that record the new places
 */
public record Routing(Batch rows, Map<BucketId, int[]> buckets, FileChanges index) {

    /** Sorts the members of one partition into their buckets, given the bucket of each. */
    public static Map<BucketId, int[]> distribute(BinaryRow partition, int[] members, int[] bucketOfMember) {
        int[] sizes = sizes(bucketOfMember);
        int[][] rows = new int[sizes.length][];
        Map<BucketId, int[]> buckets = new LinkedHashMap<>();
        for (int bucket = 0; bucket < sizes.length; bucket++) {
            if (sizes[bucket] > 0) {
                rows[bucket] = new int[sizes[bucket]];
                buckets.put(new BucketId(partition, bucket), rows[bucket]);
            }
        }
        fill(rows, sizes, members, bucketOfMember);
        return buckets;
    }

    private static int[] sizes(int[] buckets) {
        int highest = 0;
        for (int bucket : buckets) {
            highest = Math.max(highest, bucket);
        }
        int[] sizes = new int[highest + 1];
        for (int bucket : buckets) {
            sizes[bucket]++;
        }
        return sizes;
    }

    private static void fill(int[][] rows, int[] room, int[] members, int[] bucketOfMember) {
        for (int i = members.length - 1; i >= 0; i--) {
            rows[bucketOfMember[i]][--room[bucketOfMember[i]]] = members[i];
        }
    }
}
