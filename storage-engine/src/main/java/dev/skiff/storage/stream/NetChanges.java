package dev.skiff.storage.stream;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.read.TableRelations;
import dev.skiff.storage.scan.ColumnChanges;
import dev.skiff.storage.scan.Levels;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.TypeChanges;
import dev.skiff.storage.snapshot.CarriedSchema;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The changes that lead from the rows of one snapshot to those of another, whatever lay between. They come from the rows and never
 * from a changelog, so that they have the old values under every option, and across an overwrite or a rollback.
 */
public final class NetChanges {
    private NetChanges() {}

    /** @param before null for the empty table */
    public static Relation between(@Nullable Snapshot before, TableState after, TaskContext context) {
        if (before == null) {
            return TableRelations.asInserts(after, Levels.VISIBLE);
        }
        TableHandle store = after.store();
        return onlyAppended(before, after, context)
                .map(manifests -> TableRelations.addedRecords(store, after.schema(), manifests))
                .orElseGet(() -> TableRelations.netChanges(new TableState(store, after.schema(), before), after));
    }

    /**
     * Why the rows of the earlier snapshot cannot be shown with the present columns, if they cannot.
     *
     * @param seenSchemaId the schema with which they were read then
     */
    public static Optional<String> obstacle(Snapshot before, long seenSchemaId, TableState after) {
        TableSchema now = after.schema();
        if (seenSchemaId == now.id()) {
            return Optional.empty();
        }
        if (CarriedSchema.isReplacedSince(after.store(), after.snapshot(), before.schemaId())) {
            return Optional.of("the table has been replaced since");
        }
        RowType seen = after.store().schemas().byId(seenSchemaId).rowType();
        List<Field> old = seen.fields();
        return now.rowType().fields().stream()
                .filter(column -> old.stream().noneMatch(was -> was.id() == column.id())
                        && old.stream().anyMatch(was -> was.name().equals(column.name())))
                .map(column -> "its column '" + column.name() + "' has been replaced by another since")
                .findFirst()
                .or(() -> TypeChanges.withOtherValues(seen, now.rowType())
                        .map(field -> "its column '" + field.name() + "' has become " + field.type()
                                + " since, which may not keep the old values"));
    }

    /** Refuses a range that has an {@link #obstacle}. */
    public static void check(Snapshot before, TableState after) {
        obstacle(before, before.schemaId(), after).ifPresent(reason -> {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot read the changes of " + after.store().key() + " since snapshot " + before.id() + ": "
                            + reason + ". Start at a later snapshot, or at 0");
        });
    }

    /** Whether the snapshot is still one of the branch's. */
    static boolean isInHistory(Snapshot snapshot, TableHandle store) {
        return store.snapshots()
                .find(snapshot.id())
                .filter(snapshot::isSameCommit)
                .isPresent();
    }

    /** The manifests of the new rows, if an append table was only added to and compacted. Then no old file need be read. */
    private static Optional<List<ManifestFile>> onlyAppended(Snapshot before, TableState after, TaskContext context) {
        TableHandle store = after.store();
        Snapshot last = after.snapshot();
        if (after.schema().hasPrimaryKey() || last == null) {
            return Optional.empty();
        }
        List<ManifestFile> added = new ArrayList<>();
        Snapshot snapshot = last;
        while (snapshot != null && snapshot.id() > before.id()) {
            context.checkCancelled();
            if (!Objects.equals(snapshot.indexManifest(), before.indexManifest())) {
                return Optional.empty();
            }
            if (snapshot.commitKind() == CommitKind.APPEND && !ColumnChanges.areIn(snapshot, store, after.schema())) {
                added.addAll(0, store.manifests().read(snapshot.deltaManifestList()));
            } else if (snapshot.commitKind() == CommitKind.APPEND
                    || snapshot.commitKind() == CommitKind.OVERWRITE
                    || snapshot.deltaRecordCount() != 0) {
                return Optional.empty();
            }
            snapshot = store.snapshots().find(snapshot.id() - 1).orElse(null);
        }
        // A rollback during the walk would have put other snapshots in its way.
        boolean isWhole = snapshot != null && snapshot.isSameCommit(before) && isInHistory(last, store);
        return Optional.<List<ManifestFile>>of(added)
                .filter(all -> isWhole && all.stream().allMatch(manifest -> manifest.deletedFiles() == 0));
    }
}
