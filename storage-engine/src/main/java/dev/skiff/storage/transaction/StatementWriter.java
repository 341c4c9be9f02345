package dev.skiff.storage.transaction;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.RowKind;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.Operation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.AppendStream;
import dev.skiff.storage.write.Clustering;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.Flush;
import dev.skiff.storage.write.InputRules;
import dev.skiff.storage.write.KeyedChanges;
import dev.skiff.storage.write.NamedPartitions;
import dev.skiff.storage.write.RowPositions;
import dev.skiff.storage.write.RowRemoval;
import dev.skiff.storage.write.SortedLoad;
import dev.skiff.storage.write.WriteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One statement. Its rows wait in a buffer of its own, and if it needs files it builds a draft of its own, so that the
 * transaction is touched only by {@link #finish}.
 */
final class StatementWriter implements TableWriter {
    private final TableTransaction transaction;
    private final TaskContext context;
    private final Set<Location> filesBefore;
    private final InputRules rules;
    private final @Nullable KeyedChanges keyed;
    private final WriteBuffer buffer;
    private final RowPositions removedRows = new RowPositions();
    /** Rows with new keys wait for all the deletes, since one may take the key that another gives up. */
    private final HeldRows movedRows;

    /** The new versions of an append table's committed rows, which get files of their own. */
    private final HeldRows updatedRows;

    /** Takes the place of {@link #updatedRows} where rows have ids. */
    private final @Nullable TrackedUpdates tracked;

    private TableSchema schema;
    private @Nullable Draft draft;

    /** Has the rows that came before those in the buffer, and whose files are not in the draft yet. */
    private @Nullable AppendStream stream;
    /** The same for a primary-key table. The draft keeps its base meanwhile, since only rows in files can be moved to another. */
    private @Nullable SortedLoad load;

    /** The partitions that a dynamic overwrite has replaced so far; null in any other statement. */
    private @Nullable Set<BinaryRow> replaced;

    private boolean inserts;
    private boolean overwrites;
    private boolean expectsChanges;
    private boolean changesStoredRows;
    private boolean deletes;
    private boolean requiresNewKeys;

    /** Whether the buffer has updates or deletes. */
    private boolean buffersChanges;

    private boolean closed;

    StatementWriter(TableTransaction transaction, TableSchema schema, TaskContext context) {
        this.transaction = transaction;
        this.schema = schema;
        this.context = context;
        TableName table = transaction.workspace().store().name();
        filesBefore = transaction.workspace().io().unpublished();
        rules = new InputRules(table, schema.rowType(), context);
        keyed = schema.hasPrimaryKey() ? new KeyedChanges(table, schema, context) : null;
        buffer = new WriteBuffer(context.memory(), WriteBuffer.limitOf(schema));
        movedRows = new HeldRows(schema.rowType(), context);
        updatedRows = new HeldRows(schema.rowType(), context);
        tracked = TrackedUpdates.of(table, schema, context);
    }

    @Override
    public void insert(Batch rows) {
        checkOpen();
        if (requiresNewKeys) {
            prepareToCheckKeys();
        }
        inserts = true;
        Batch complete = admit(rules.withDefaults(rows));
        add(keyed == null ? complete : keyed.insert(complete));
    }

    @Override
    public void requireNewKeys() {
        requiresNewKeys = keyed != null;
    }

    /** Keys are looked up in the buckets' files, so rows that wait for a bucket, and the statement's changes, must be there. */
    private void prepareToCheckKeys() {
        if (schema.options().has("rowkind.field")) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot refuse duplicate keys in "
                            + transaction.workspace().store().name()
                            + ": under 'rowkind.field' its inserts are changes of stored rows. Use UPSERT INTO");
        }
        expectChanges();
        if (buffersChanges) {
            flush();
        }
    }

    /** The change must show at once, so its own rows do not wait for their buckets either. */
    @Override
    public void expectChanges() {
        checkOpen();
        if (load != null) {
            flush();
        }
        if (!expectsChanges && schema.bucketMode() == BucketMode.POSTPONE) {
            transaction.placePending(context);
            schema = schema.withoutPostponing();
        }
        expectsChanges = true;
    }

    @Override
    public void delete(Batch oldRows) {
        checkOpen();
        if (oldRows.size() == 0) {
            return;
        }
        expectChanges();
        changesStoredRows = true;
        deletes = true;
        transaction.bookkeeping().note(Operation.DELETE);
        buffersChanges = true;
        if (keyed == null) {
            int columns = schema.rowType().size();
            removedRows.add(oldRows.column(columns), oldRows.column(columns + 1));
        } else {
            add(keyed.delete(oldRows));
        }
    }

    @Override
    public void update(Batch oldRows, Batch newRows) {
        checkOpen();
        if (oldRows.size() == 0) {
            return;
        }
        expectChanges();
        changesStoredRows = true;
        buffersChanges = true;
        transaction.bookkeeping().note(Operation.UPDATE);
        Batch admitted = admit(newRows);
        if (tracked != null) {
            tracked.update(oldRows, newRows, admitted, insertedFiles(), this::delete, this::add);
        } else if (keyed == null) {
            delete(oldRows);
            addUpdated(oldRows.column(schema.rowType().size()), admitted);
        } else {
            KeyedChanges.Update update = keyed.update(oldRows, admitted);
            add(update.buffered());
            delete(update.movedFrom());
            movedRows.add(update.movedTo());
        }
    }

    @Override
    public void overwrite(Map<String, ? extends @Nullable Object> staticPartition) {
        checkOpen();
        overwrites = true;
        transaction.bookkeeping().note(Operation.OVERWRITE);
        if (!schema.partitionKeys().isEmpty() && schema.options().flag("dynamic-partition-overwrite", true)) {
            replaced = new HashSet<>();
        } else {
            dropPartitions(List.of(staticPartition));
        }
    }

    @Override
    public void applyChanges(Batch rows, int[] kinds) {
        expectChanges();
        buffersChanges = true;
        changesStoredRows |= Arrays.stream(kinds).anyMatch(kind -> kind != RowKind.INSERT.code());
        add(Objects.requireNonNull(keyed).feed(admit(rules.withDefaults(rows)), kinds));
    }

    @Override
    public void truncate() {
        dropPartitions(List.of(Map.of()));
    }

    @Override
    public void dropPartitions(List<? extends Map<String, ? extends @Nullable Object>> specs) {
        checkOpen();
        transaction.bookkeeping().note(Operation.TRUNCATE);
        NamedPartitions partitions = NamedPartitions.matching(schema, specs);
        draft = transaction.extend(flush(), start -> start.clear(partitions, context), context);
    }

    @Override
    public void finish() {
        checkOpen();
        transaction.reads().checkSawAllRows(transaction.draft().base(), context);
        endStream();
        if (load != null) {
            if (!buffer.isEmpty() && load.hasRoomFor(buffer)) {
                addToLoad();
            }
            flush();
        }
        if (tracked != null && changesStoredRows) {
            draft = tracked.write(ownDraft(), transaction.reads().scanned(context));
        }
        if (!removedRows.isEmpty()) {
            Draft current = ownDraft();
            draft = current.with(new RowRemoval(
                            current.state().withSchema(schema),
                            removedRows,
                            transaction.insertions().in(current),
                            context)
                    .write(transaction.reads().scanned(context)));
        }
        updatedRows.forEach(rows -> {
            Draft current = ownDraft();
            FileChanges files = new Flush(current.state().withSchema(schema), context).write(rows, 0);
            transaction.insertions().noteUpdates(files.added());
            draft = current.with(files);
        });
        if (keyed != null && !movedRows.isEmpty()) {
            transaction.reads().add(Predicate.always());
            movedRows.forEach(rows -> {
                buffer.add(keyed.arrive(rows, flush().state()));
                keyed.checkArrived(rows, flush().state());
            });
        }
        // A BLOB may refer to a file that lasts only as long as the statement.
        if (!buffer.isEmpty()
                && (replaced != null
                        || (checksKeys() && (draft != null || changesStoredRows))
                        || schema.rowType().contains(TypeKind.BLOB)
                        || (deletes && keyed != null && keyed.foldsDeletesAway()))) {
            flush();
        }
        if (checksKeys() && !buffer.isEmpty()) {
            transaction.admitNewKeys(buffer.rows(context), context);
        }
        if (inserts) {
            transaction.insertions().note(checksKeys() ? Insertions.Kind.CHECKED_KEYS : Insertions.Kind.UNCHECKED_KEYS);
        }
        if (inserts && !overwrites) {
            transaction.insertions().note(Insertions.Kind.APPENDED);
        }
        transaction.accept(draft, buffer, schema, changesStoredRows);
        transaction.bookkeeping().finishStatement();
        close();
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            buffer.close();
            try {
                if (load != null) {
                    load.close();
                }
                if (stream != null) {
                    stream.close();
                }
            } finally {
                transaction.bookkeeping().endStatement();
                transaction.endStatement(filesBefore);
                movedRows.close();
                updatedRows.close();
                if (tracked != null) {
                    tracked.close();
                }
            }
        }
    }

    private boolean checksKeys() {
        return requiresNewKeys && inserts;
    }

    /** The names of the files in which finished statements have inserted rows into an append table. */
    private Set<String> insertedFiles() {
        return transaction.insertions().in(transaction.draft());
    }

    private Batch admit(Batch rows) {
        Batch admitted = rules.admit(rows);
        if (schema.options().flag(PartitionTimes.STRICT)) {
            PartitionTimes.checkStrictly(schema, admitted, context);
        }
        return admitted;
    }

    /** To everyone else, a row that this transaction has inserted and then changed is just inserted. */
    private void addUpdated(Vector oldFiles, Batch rows) {
        Set<String> inserted = insertedFiles();
        if (inserted.isEmpty()) {
            updatedRows.add(rows);
            return;
        }
        FlatVector files = oldFiles.flatten();
        int[] own = IntStream.range(0, rows.size())
                .filter(row -> inserted.contains(files.getObject(row)))
                .toArray();
        int[] others = IntStream.range(0, rows.size())
                .filter(row -> Arrays.binarySearch(own, row) < 0)
                .toArray();
        add(rows.gather(own, own.length));
        updatedRows.add(rows.gather(others, others.length));
    }

    private void add(Batch buffered) {
        context.checkCancelled();
        buffer.add(buffered);
        transaction.makeRoomFor(buffer, context);
        boolean streams = AppendStream.shouldTake(buffer, schema, context)
                && Clustering.ofWrites(schema).isEmpty();
        if (streams || (stream != null && buffer.isFull())) {
            if (stream == null) {
                draft = ownDraft();
                stream = new AppendStream(draft.base().store(), schema, context);
            }
            stream.take(buffer);
        } else if (buffer.isFull()) {
            if (load != null && !load.hasRoomFor(buffer)) {
                endLoad();
            }
            if (expectsChanges || (load == null && !SortedLoad.suits(schema, buffer, context)) || !addToLoad()) {
                flush();
            }
        }
    }

    /** False if the buffer has to be flushed instead, which needs no temporary file, and can go on when its base has expired. */
    private boolean addToLoad() {
        draft = ownDraft();
        List<BinaryRow> fresh = newlyReplaced();
        try {
            Draft cleared = draft.clear(NamedPartitions.of(schema, fresh), context);
            TableState state = cleared.state().withSchema(schema);
            load = load == null ? new SortedLoad(state, context) : load;
            draft = cleared.with(load.take(buffer, state));
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.IO_ERROR && e.code() != ErrorCode.FILE_NOT_FOUND) {
                throw e;
            }
            return false;
        }
        emptyBuffer(fresh);
        return true;
    }

    private void endLoad() {
        if (load != null) {
            draft = ownDraft().with(load.finish());
            load.close();
            load = null;
        }
    }

    private void endStream() {
        if (stream != null) {
            stream.take(buffer);
            draft = ownDraft().with(stream.finish());
            stream = null;
        }
    }

    private Draft flush() {
        endStream();
        endLoad();
        Draft current = ownDraft();
        if (!buffer.isEmpty()) {
            List<BinaryRow> fresh = newlyReplaced();
            current = transaction.extend(
                    current,
                    start -> {
                        Draft cleared = start.clear(NamedPartitions.of(schema, fresh), context);
                        if (checksKeys()) {
                            transaction.checkNewKeys(buffer.rows(context), cleared, context);
                        }
                        return cleared.flush(buffer.rows(context), schema, 0, context);
                    },
                    context);
            emptyBuffer(fresh);
        }
        buffersChanges = false;
        draft = current;
        return current;
    }

    /** The partitions for which the buffer has the first rows of a dynamic overwrite. */
    private List<BinaryRow> newlyReplaced() {
        Set<BinaryRow> earlier = replaced;
        return earlier == null
                ? List.of()
                : NamedPartitions.group(schema, buffer.rows(context), context).keySet().stream()
                        .filter(partition -> !earlier.contains(partition))
                        .toList();
    }

    private void emptyBuffer(List<BinaryRow> newlyReplaced) {
        if (replaced != null) {
            replaced.addAll(newlyReplaced);
        }
        buffer.close();
    }

    private Draft ownDraft() {
        return draft == null ? transaction.settle(context) : draft;
    }

    private void checkOpen() {
        if (closed) {
            throw new SkiffException(ErrorCode.INVALID_TRANSACTION_STATE, "The statement has ended");
        }
    }
}
