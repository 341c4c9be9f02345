package dev.skiff.tck.fault;

import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** For the {@link FaultSweepTest}, the options and statements that move rows to other buckets or into another order. */
final class BucketStatements {

    private static final String KEYED = "'primary-key' = 'p,k', ";
    private static final String POSTPONED = KEYED + "'bucket' = '-2', 'changelog-producer' = 'input'";
    private static final String PENDING =
            "INSERT INTO t /*+ OPTIONS('postpone.batch-write-fixed-bucket' = 'false') */ VALUES ";
    private static final String RESCALE = "CALL sys.rescale('default.t', 3, 'p=0')";
    private static final String VECTORS = KEYED + "'bucket' = '1', 'deletion-vectors.enabled' = 'true'";
    private static final String CLUSTERED = VECTORS + ", 'pk-clustering-override' = 'true', 'clustering.columns' = 'n'";

    private BucketStatements() {}

    static Stream<Arguments> all() {
        return Stream.of(
                Arguments.of(POSTPONED, PENDING + "(0, 1, 50), (2, 7, 50); CALL sys.compact('default.t')"),
                // The pending row is the stored one again, so that placing it makes no third state.
                Arguments.of(POSTPONED, PENDING + "(0, 1, 1); UPDATE t SET n = n + 10 WHERE k = 1"),
                Arguments.of(
                        KEYED + "'bucket' = '-1'",
                        "INSERT OVERWRITE t /*+ OPTIONS('write-buffer-size' = '1 b') */"
                                + " SELECT 0, 1, 50 UNION ALL SELECT 2, 7, 50 UNION ALL SELECT 0, 1, 51"),
                Arguments.of(VECTORS, RESCALE),
                Arguments.of("'bucket' = '2', 'bucket-key' = 'k'", RESCALE),
                Arguments.of(CLUSTERED, "INSERT INTO t VALUES (0, 1, 50), (1, 7, 50)"),
                Arguments.of(
                        "'clustering.incremental' = 'true', 'clustering.columns' = 'k,n'",
                        "CALL sys.compact(`table` => 'default.t', compact_strategy => 'full')"));
    }
}
