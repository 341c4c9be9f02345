package dev.skiff.storage.snapshot;

import dev.skiff.storage.schema.SchemaStore;
import dev.skiff.storage.schema.TableSchema;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one branch of a table is and was, and the steps that change it. Its catalog provides it: it may be the table's own
 * files, those files under a lock, or a server. It pins no state, and several threads may use it.
 *
 * <p>The methods from {@link #upkeep} on are what only some catalogs allow. Work that needs one is refused without it.
 */
public interface History {
    SchemaStore schemas();

    SnapshotStore snapshots();

    /** The expired snapshots whose changelog is still kept. They end where {@link #snapshots} start. */
    SnapshotStore changelogs();

    TagStore tags();

    ConsumerStore consumers();

    /** The names of the table's branches, sorted and without main. */
    List<String> branchNames();

    /**
     * For a reader that has found no snapshot: whether that is because there is none, and not because the table was on the
     * move. A table that has gone is an error.
     */
    boolean isUnwritten();

    /**
     * The commit point: makes the snapshot the latest if the parent still is, in the table that the delta was made for. All
     * the files that it names are durable by now. After an exception it has not landed, and never will.
     *
     * @param parent null for a table's first snapshot
     */
    CommitOutcome commit(@Nullable Snapshot parent, Snapshot snapshot, Delta delta);

    /** Removes the snapshot that the caller has just committed. It throws if another has followed it. */
    void takeBack(Snapshot snapshot);

    /** Makes a validated schema the current one, or returns false if the previous one no longer is. */
    boolean alter(TableSchema previous, TableSchema next);

    /** Whom to ask for row filters and column masks. Without one, a table with {@code query-auth.enabled} cannot be read. */
    default Optional<QueryAuthority> authority() {
        return Optional.empty();
    }

    /** Who removes expired snapshots and unused files: the writers, from these files; or, if there are none, the catalog. */
    Optional<HistoryFiles> upkeep();

    /** The files, if they are all there is to the history and anyone may rewrite them, as rollbacks and branches do. */
    Optional<HistoryFiles> files();

    /** Where transactions over this table and others are recorded, if the catalog has such a place. */
    Optional<IntentStore> intents();

    /** Who rolls back and keeps branches if there are no {@link #files}. */
    default Optional<Revisions> revisions() {
        return Optional.empty();
    }

    /** Whether a schema that is written among the {@link #files} counts. If not, only {@link #alter} changes the schema. */
    default boolean takesSchemaFiles() {
        return files().isPresent();
    }
}
