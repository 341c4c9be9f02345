package dev.skiff.storage.scan;

import dev.skiff.storage.bucket.BucketFunction;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.TrustedBounds;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.vector.Batch;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the fixed buckets that can hold a match, where a predicate leaves the bucket key only a few values. */
final class BucketPruning {
    private static final int MAX_KEYS = 1024;

    private final TableState state;
    private final RowType bucketKey;
    private final @Nullable Buckets exact;
    private final @Nullable Buckets inOrc;

    /** The possible values of the bucket key, and their buckets for each number of buckets. */
    private record Buckets(Batch keys, Map<Integer, Set<Integer>> byTotal) {}

    BucketPruning(TableState state, Predicate predicate) {
        TableSchema schema = state.schema();
        this.state = state;
        bucketKey = schema.rowType().project(schema.bucketKeyPositions());
        exact = buckets(predicate::valuesOf);
        inOrc = exact != null && bucketKey.types().stream().anyMatch(TimestampType.class::isInstance)
                ? buckets(column -> beforeOrc(predicate.valuesOf(column), column))
                : exact;
    }

    boolean mayMatch(ManifestEntry entry) {
        Buckets possible = entry.file().isOrc() ? inOrc : exact;
        if (possible == null || entry.totalBuckets() < 2 || !hashedAsNow(entry)) {
            return true;
        }
        Batch keys = possible.keys();
        return possible.byTotal()
                .computeIfAbsent(
                        entry.totalBuckets(),
                        total -> Arrays.stream(
                                        BucketFunction.of(state.schema()).buckets(keys.columns(), keys.size(), total))
                                .boxed()
                                .collect(Collectors.toSet()))
                .contains(entry.bucket());
    }

    /** An append table's bucket key may have had another type, and so other bytes to hash. */
    private boolean hashedAsNow(ManifestEntry entry) {
        if (state.schema().hasPrimaryKey()
                || entry.file().schemaId() == state.schema().id()) {
            return true;
        }
        TableSchema then = state.schemaOf(entry);
        return then.rowType().project(then.bucketKeyPositions()).types().equals(bucketKey.types());
    }

    private @Nullable Buckets buckets(Function<Field, @Nullable List<Object>> valuesOf) {
        BucketMode mode = state.schema().bucketMode();
        if ((mode != BucketMode.FIXED && mode != BucketMode.POSTPONE) || bucketKey.size() == 0) {
            return null;
        }
        List<List<Object>> rows = List.of(List.of());
        for (Field column : bucketKey.fields()) {
            // -0.0 equals 0.0 in a condition, and hashes to another bucket.
            List<Object> values = column.type().kind().isApproximate() ? null : valuesOf.apply(column);
            if (values == null
                    || values.stream().anyMatch(TrustedBounds::isJulian)
                    || (long) rows.size() * values.size() > MAX_KEYS) {
                return null;
            }
            rows = rows.stream()
                    .flatMap(row -> values.stream()
                            .map(value -> Stream.concat(row.stream(), Stream.of(value))
                                    .toList()))
                    .toList();
        }
        return new Buckets(Batch.ofRows(bucketKey.types(), rows), new ConcurrentHashMap<>());
    }

    /** What Paimon may have hashed: its ORC writer then moves a timestamp out of the hour that its zone's clocks skip. */
    private static @Nullable List<Object> beforeOrc(@Nullable List<Object> values, Field column) {
        if (values == null || !(column.type() instanceof TimestampType type)) {
            return values;
        }
        return values.stream()
                .flatMap(value -> Stream.of(
                        value, Timestamps.asScalar(Timestamps.asInstant(value).minus(Duration.ofHours(1)), type)))
                .toList();
    }
}
