package dev.skiff.storage.compact;

import dev.skiff.storage.index.DeletionVector;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.Predicate.Comparison;
import dev.skiff.storage.predicate.Predicate.Operator;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the records whose {@code record-level.time-field} is older than {@code record-level.expire-time}. They are masked
 * before the merge, as in Paimon, so an older version of a key with a later time comes back. Two kinds stay that Paimon drops,
 * since that would only bring back a row that was deleted or is as stale: deletes, and records that hide an expired one.
 */
final class RecordExpiry {

    private static final String AGE = "record-level.expire-time";
    private static final String TIME_FIELD = "record-level.time-field";

    /** From here on a BIGINT counts milliseconds. */
    private static final long FIRST_MILLIS = 1_000_000_000_000L;

    private static final long MILLIS_PER_SECOND = 1000;

    /** No time in a table is this old, and an age beyond it would overflow. */
    private static final Duration LONGEST_AGE = Duration.ofDays(10_000_000);

    private final TableSchema schema;
    private final BucketReader reader;
    private final int timeColumn;
    private final long firstKeptSecond;
    private final boolean keepsRetractions;

    private RecordExpiry(TableState state, Duration age, TaskContext context) {
        schema = state.schema();
        reader = new BucketReader(state, context);
        timeColumn = schema.rowType().indexOf(schema.options().string(TIME_FIELD, ""));
        if (timeColumn < 0) {
            throw schema.options().invalid(TIME_FIELD, "the column by which '" + AGE + "' counts");
        }
        firstKeptSecond = Instant.now().getEpochSecond() - age.toSeconds();
        keepsRetractions = MergeEngine.of(schema).keepsRecordsWhole();
    }

    /** None if the table's records never expire. */
    static Optional<RecordExpiry> of(TableState state, TaskContext context) {
        TableOptions options = state.schema().options();
        return options.duration(AGE)
                .filter(age -> age.compareTo(LONGEST_AGE) < 0)
                .map(age -> new RecordExpiry(state, age, context));
    }

    /**
     * The positions of the records to drop, by the names of the files that have any.
     *
     * @param older the bucket's files that are not being merged
     */
    Map<String, DeletionVector> in(List<ManifestEntry> files, List<ManifestEntry> older) {
        Map<String, DeletionVector> expired = new HashMap<>();
        for (ManifestEntry file : files) {
            DeletionVector positions = in(file, older);
            if (!positions.isEmpty()) {
                expired.put(file.file().fileName(), positions);
            }
        }
        return expired;
    }

    private DeletionVector in(ManifestEntry file, List<ManifestEntry> older) {
        List<Integer> columns = new ArrayList<>(List.of(timeColumn, RecordColumns.KIND, RecordColumns.POSITION));
        int firstKey = columns.size();
        columns.addAll(older.isEmpty() ? List.of() : schema.keyPositions());
        DeletionVector.Builder expired = new DeletionVector.Builder();
        try (BatchReader batches = reader.columns(file, columns, candidates())) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                Batch due = due(batch.flatten());
                BitSet spared = older.isEmpty() || due.size() == 0
                        ? new BitSet()
                        : hidingExpired(new Batch(due.columns().subList(firstKey, columns.size()), due.size()), older);
                LongVector positions = (LongVector) due.column(2).flatten();
                for (int row = spared.nextClearBit(0); row < due.size(); row = spared.nextClearBit(row + 1)) {
                    expired.add(positions.get(row));
                }
            }
        }
        return expired.build();
    }

    private Batch due(Batch records) {
        IntVector kinds = (IntVector) records.column(1);
        return records.where(row ->
                isPast(records.column(0).getObject(row)) && !(keepsRetractions && Records.retracts(kinds.get(row))));
    }

    private BitSet hidingExpired(Batch keys, List<ManifestEntry> older) {
        BucketReader.Found found = reader.lookup(older, keys);
        BitSet hiding = new BitSet();
        for (int i = 0; i < found.keyRows().length; i++) {
            hiding.set(
                    found.keyRows()[i],
                    isPast(found.records().values().column(timeColumn).getObject(i)));
        }
        return hiding;
    }

    private boolean isPast(@Nullable Object time) {
        if (time instanceof Number number) {
            long count = number.longValue();
            return (count >= FIRST_MILLIS ? count / MILLIS_PER_SECOND : count) < firstKeptSecond;
        }
        return time != null && Timestamps.asInstant(time).getEpochSecond() < firstKeptSecond;
    }

    /** Holds for every expired record, so that statistics can rule out files and pages. */
    private Predicate candidates() {
        Field field = schema.rowType().field(timeColumn);
        if (field.type() instanceof TimestampType type) {
            Instant limit = Instant.ofEpochSecond(Math.max(0, firstKeptSecond));
            return new Comparison(field, Operator.LESS, Timestamps.asScalar(limit, type));
        }
        if (field.type().kind() == TypeKind.INT) {
            int limit = (int) Math.min(Integer.MAX_VALUE, Math.max(0, firstKeptSecond));
            return new Comparison(field, Operator.LESS_OR_EQUAL, limit);
        }
        return Predicate.or(List.of(
                new Comparison(field, Operator.LESS, firstKeptSecond),
                Predicate.and(
                        new Comparison(field, Operator.GREATER_OR_EQUAL, FIRST_MILLIS),
                        new Comparison(field, Operator.LESS, firstKeptSecond * MILLIS_PER_SECOND))));
    }
}
