package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.SchemaFiles;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SuccessorSchemas;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a table gets new rows and a new schema in one step, though they are two files. The snapshot comes first, and carries
 * the schema in its properties. It counts once that schema is stored, which anyone who finds it may do. If another schema
 * takes the id, it never counts, and its writer removes it.
 */
public final class CarriedSchema {
    private static final String PROPERTY = "skiff.schema.v1";

    /** A writer that is alive has removed a snapshot that does not count long before this. */
    private static final Duration ABANDONED = Duration.ofSeconds(30);

    private CarriedSchema() {}

    /** The properties of a snapshot that carries the schema. */
    public static Map<String, String> properties(TableSchema schema) {
        return Map.of(PROPERTY, SchemaFiles.toText(schema));
    }

    public static boolean isCarriedBy(Snapshot snapshot) {
        return snapshot.properties().containsKey(PROPERTY);
    }

    /** Whether the table was replaced by one with a later schema than the given, as far as its snapshots still tell. */
    public static boolean isReplacedSince(TableHandle store, @Nullable Snapshot latest, long schemaId) {
        Snapshot snapshot = latest;
        while (snapshot != null && snapshot.schemaId() > schemaId) {
            if (isCarriedBy(snapshot)) {
                return true;
            }
            snapshot = store.snapshots().find(snapshot.id() - 1).orElse(null);
        }
        return false;
    }

    /** For the writer of a snapshot that replaces a table: stores its schema, or else takes it back and returns false. */
    public static boolean confirm(TableHandle store, Snapshot snapshot) {
        try {
            if (settle(store, snapshot)) {
                return true;
            }
            if (store.snapshots().exists(snapshot.id() + 1)) {
                throw new SkiffException(
                        ErrorCode.CONFLICT,
                        "Another engine has altered and written it: roll back to snapshot " + (snapshot.id() - 1));
            }
            store.files().snapshots().dropLatestHint();
            store.files().snapshots().delete(snapshot.id());
            return false;
        } catch (SkiffException e) {
            throw new SkiffException(
                    ErrorCode.COMMIT_UNKNOWN,
                    "The table " + store.name() + " may or may not have been replaced. " + e.getMessage(),
                    e);
        }
    }

    /** Stores the schema of a snapshot that replaces a table, unless its id is taken, and tells whether the snapshot counts. */
    private static boolean settle(TableHandle store, Snapshot snapshot) {
        SchemaFiles schemas = store.files().schemas();
        TableSchema carried = of(store, snapshot);
        // Only its creator makes a table: a first snapshot without a schema may be what a drop has left.
        if (carried.id() > 0 && schemas.find(carried.id()).isEmpty()) {
            TableSchema previous = schemas.byId(carried.id() - 1);
            if (store.snapshots().find(snapshot.id()).equals(Optional.of(snapshot))
                    && schemas.publishAfter(previous, carried)
                    && !SuccessorSchemas.canShareHistory(previous, carried)) {
                startHistoryAt(store, snapshot);
            }
        }
        return counts(store, snapshot);
    }

    /** Whether the schema that the snapshot carries is the table's schema of that id. */
    public static boolean counts(TableHandle store, Snapshot snapshot) {
        TableSchema carried = of(store, snapshot);
        return store.schemas()
                .find(carried.id())
                .filter(stored -> stored.timeMillis() == carried.timeMillis()
                        && stored.rowType().equals(carried.rowType()))
                .isPresent();
    }

    /** Removes the snapshots before one that counts and has inherited nothing from them. */
    public static void startHistoryAt(TableHandle store, Snapshot first) {
        if (first.id() > Snapshot.FIRST_ID) {
            for (SnapshotFiles run :
                    List.of(store.files().changelogs(), store.files().snapshots())) {
                run.ids().stream().filter(id -> id < first.id()).forEach(run::delete);
            }
            store.files().snapshots().hintEarliest(first.id());
        }
    }

    /** Keeps a writer that has lost this id from trying for ever. No other than its own writer can remove it without a race. */
    public static void checkNotAbandoned(TableHandle store, long id) {
        store.history()
                .files()
                .flatMap(files -> files.snapshots().find(id))
                .filter(CarriedSchema::isCarriedBy)
                .filter(snapshot -> System.currentTimeMillis() - snapshot.timeMillis() > ABANDONED.toMillis())
                .filter(snapshot -> !settle(store, snapshot))
                .ifPresent(snapshot -> {
                    throw new SkiffException(
                            ErrorCode.IO_ERROR,
                            "Cannot commit to " + store.name() + ": a statement that failed has left the file "
                                    + store.paths().snapshots().file(id)
                                    + ", which is no part of the table. Delete it");
                });
    }

    /** The newest snapshot that counts, given the newest of all. */
    static Optional<Snapshot> lastCounting(TableHandle store, Snapshot newest) {
        Optional<Snapshot> found = Optional.of(newest);
        while (found.isPresent() && isCarriedBy(found.get()) && !settleOrCount(store, found.get())) {
            found = store.snapshots().find(found.get().id() - 1);
        }
        return found;
    }

    /** One who may not write reads the table as it was. */
    private static boolean settleOrCount(TableHandle store, Snapshot snapshot) {
        try {
            return settle(store, snapshot);
        } catch (SkiffException e) {
            if (e.code() == ErrorCode.UNKNOWN_TABLE) {
                throw e;
            }
            return counts(store, snapshot);
        }
    }

    private static TableSchema of(TableHandle store, Snapshot snapshot) {
        return SchemaFiles.fromText(
                store.paths().snapshots().file(snapshot.id()),
                snapshot.properties().getOrDefault(PROPERTY, ""));
    }
}
