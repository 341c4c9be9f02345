package dev.skiff.storage.write.route;

import dev.skiff.storage.schema.TableOptions;
import java.util.HashMap;
import java.util.Map;

/** How many keys the dynamic buckets of one partition hold, and so where the next new key goes. */
final class BucketLoads {
    private static final int MOST_BUCKETS = Short.MAX_VALUE;

    private final long capacity;
    private final int maxBuckets;
    private final Map<Integer, Long> loads = new HashMap<>();
    private int open = -1;
    private long room;
    private int overflows;

    BucketLoads(TableOptions options) {
        capacity = Math.max(1, options.longInteger("dynamic-bucket.target-row-num", 2_000_000));
        int limit = options.integer("dynamic-bucket.max-buckets", -1);
        maxBuckets = limit > 0 ? Math.min(limit, MOST_BUCKETS) : MOST_BUCKETS;
    }

    /** Counts keys that a bucket has already. It must come before {@link #assign}. */
    void add(int bucket, long keys) {
        loads.merge(bucket, keys, Long::sum);
    }

    /** The lowest bucket with room; when all are full, each in turn. */
    int assign() {
        while (room <= 0 && open + 1 < maxBuckets) {
            room = capacity - loads.getOrDefault(++open, 0L);
        }
        return room-- > 0 ? open : overflows++ % maxBuckets;
    }
}
