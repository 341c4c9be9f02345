package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.read.TableRelations;
import dev.skiff.storage.read.file.RecordReader;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.Levels;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.sort.SortedRows;
import dev.skiff.storage.source.KeyAccess;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.write.BufferedKinds;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.WriteBuffer;
import dev.skiff.storage.write.route.KeySpellings;
import dev.skiff.storage.write.route.StoredKeys;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Checks the inserts of one transaction that may only add keys. Looking for a key is not noted as a read: reads are compared with
 * the statistics of others' files, and so would conflict with inserts of the keys around it.
 */
final class NewKeys {
    /** Past so many waiting rows, they are written to files and looked up there. */
    private static final int MOST_WAITING = 16_384;

    /** Up to so many keys are found faster one by one, in pages that the cache keeps, than in a pass over the files. */
    private static final int FEW_KEYS = 256;

    private final TableName table;
    private final TableSchema schema;

    /** The keys of checked rows that wait in the transaction's buffer, so that one insert after another needs no file each. */
    private final Set<List<@Nullable Object>> waiting = new HashSet<>();

    /** The last draft that was searched by key, with its rows on all levels. */
    private @Nullable Searched searched;

    private record Searched(Draft draft, Relation rows) {}

    NewKeys(TableName table, TableSchema schema) {
        this.table = table;
        this.schema = schema;
    }

    /** Throws DUPLICATE_KEY if the key of an inserted row is stored, or is that of another. */
    void check(Batch buffered, Draft draft, TaskContext context) {
        int[] kinds = BufferedKinds.of(buffered);
        Batch inserted = buffered.where(row -> kinds[row] == Records.INSERT);
        if (inserted.size() == 0 || (inserted.size() <= FEW_KEYS && areProvedNew(inserted, draft, context))) {
            return;
        }
        TableState state = draft.state();
        StoredKeys keys =
                StoredKeys.find(state, BufferedKinds.values(KeySpellings.asStored(state, inserted, context)), context);
        SortedRows byKey = keys.byKey();
        for (int position = 0; position < byKey.size(); position++) {
            int row = byKey.order()[position];
            if (!byKey.startsGroup(position) && !keys.isStored(row)) {
                boolean stored = keys.isStored(byKey.order()[position - 1]);
                throw duplicate(keys.rows(), row, stored ? "it has that key already" : "the key is given twice");
            }
        }
    }

    /** False also where lookups cannot tell: they search one partition, and know a key in one spelling. */
    @SuppressWarnings("ReferenceEquality")
    private boolean areProvedNew(Batch rows, Draft draft, TaskContext context) {
        if (!context.allows(FastPath.KEY_LOOKUPS)
                || schema.bucketMode() == BucketMode.CROSS_PARTITION
                || Features.isGuarded(schema)) {
            return false;
        }
        if (searched == null || searched.draft() != draft) {
            searched = new Searched(draft, TableRelations.asInserts(draft.state(), Levels.ALL));
        }
        Relation stored = searched.rows();
        KeyAccess access = stored.byKey().orElse(null);
        if (access == null) {
            return false;
        }
        Batch keys = rows.project(stored.rowType().project(access.keyColumns()).names().stream()
                .map(schema.rowType()::indexOf)
                .toList());
        return Set.copyOf(keys.rows()).size() == keys.size()
                && IntStream.range(0, keys.size())
                        .allMatch(row -> access.find(keys.slice(row, 1).flatColumns(), access.keyColumns(), context)
                                .filter(found -> found.stream().allMatch(batch -> batch.size() == 0))
                                .isPresent());
    }

    /** Whether {@link #checkBeside} can stand for a lookup among the buffer's rows. */
    boolean knowsKeysOf(WriteBuffer buffer, int moreRows) {
        return waiting.size() == buffer.rowCount() && waiting.size() + moreRows <= MOST_WAITING;
    }

    void checkBeside(Batch rows) {
        Batch keys = rows.project(StoredKeys.identityPositions(schema));
        for (int row = 0; row < rows.size() && !waiting.isEmpty(); row++) {
            if (waiting.contains(keys.row(row))) {
                throw duplicate(rows, row, "it has that key already");
            }
        }
    }

    /** Notes checked rows that have joined the transaction's buffer. */
    void noteWaiting(Batch rows) {
        if (waiting.size() + rows.size() <= MOST_WAITING) {
            Batch keys = rows.project(StoredKeys.identityPositions(schema));
            IntStream.range(0, rows.size()).forEach(row -> waiting.add(keys.row(row)));
        }
    }

    /** The buffer has lost rows. */
    void forgetWaiting() {
        waiting.clear();
    }

    /**
     * Throws if another writer has meanwhile added a key that the draft writes.
     *
     * @param allChecked whether all the draft's inserts were checked; otherwise this one may have been an upsert, and the
     *     transaction is to run again
     */
    void checkRace(Draft draft, TableState latest, Conflicts conflicts, boolean allChecked, TaskContext context) {
        FileChanges own = draft.changes().onlyIn(draft.cleared().negate());
        // Writers that postpone their buckets may have put one key into different ones.
        if (schema.bucketMode() != BucketMode.POSTPONE && !conflicts.sharesKeys(own)) {
            return;
        }
        BucketReader reader = new BucketReader(draft.state(), context);
        for (List<ManifestEntry> bucket : FileScan.byBucket(own.added()).values()) {
            try (RecordReader records = reader.merged(bucket, true)) {
                for (Records next = records.next(); next != null; next = records.next()) {
                    BitSet added = stored(next.values(), latest.withSchema(schema), context);
                    added.andNot(storedAtBase(next.values(), draft.base(), latest, context));
                    if (!added.isEmpty()) {
                        throw allChecked
                                ? duplicate(
                                        next.values(), added.nextSetBit(0), "another writer has just added that key")
                                : Conflicts.conflict(latest, "another writer added a key that this one writes");
                    }
                }
            }
        }
    }

    private static BitSet storedAtBase(Batch rows, TableState base, TableState latest, TaskContext context) {
        try {
            return stored(rows, base, context);
        } catch (SkiffException e) {
            throw e.code() == ErrorCode.FILE_NOT_FOUND ? Conflicts.expired(latest) : e;
        }
    }

    /** The rows whose keys the state has. */
    private static BitSet stored(Batch rows, TableState state, TaskContext context) {
        StoredKeys keys = StoredKeys.find(state, rows, context);
        SortedRows byKey = keys.byKey();
        BitSet stored = new BitSet();
        boolean found = false;
        for (int position = 0; position < byKey.size(); position++) {
            int row = byKey.order()[position];
            found = byKey.startsGroup(position) ? keys.isStored(row) : found;
            if (found && !keys.isStored(row)) {
                stored.set(row - keys.homes().size());
            }
        }
        return stored;
    }

    private SkiffException duplicate(Batch rows, int row, String reason) {
        return new SkiffException(
                ErrorCode.DUPLICATE_KEY,
                "Cannot insert a duplicate of the primary key " + schema.primaryKeys() + " = "
                        + rows.project(schema.primaryKeyPositions()).row(row) + " into " + table + ": " + reason);
    }
}
