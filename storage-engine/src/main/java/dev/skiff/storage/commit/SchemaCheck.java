package dev.skiff.storage.commit;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.read.SchemaFit;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.SchemaStore;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SchemaStep;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.CarriedSchema;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import java.util.Optional;

/**
 * Whether files that were written under one schema may be committed under the latest. Columns are matched by id, so
 * after most changes they may: it is as if the commit had come first.
 */
public final class SchemaCheck {
    private SchemaCheck() {}

    /** Throws CONFLICT unless the files fit. */
    public static void check(TableSchema used, TableState latest) {
        TableSchema current = latest.schema();
        if (current.equals(used)) {
            return;
        }
        checkSameTable(used, latest);
        Features.checkStoredOptions(current, latest.store().paths().branch());
        Features.checkWritable(current);
        new SchemaStep(used, current).obstacle().ifPresent(obstacle -> {
            throw Conflicts.conflict(latest, obstacle);
        });
    }

    /**
     * Takes a snapshot back whose files do not fit a schema that came after its last check. ALTER TABLE looks at the snapshots
     * once its schema is stored, and this looks at the schemas once the snapshot is, so one of the two sees the other.
     */
    static void confirm(Attempt landed, TaskContext context) {
        TableHandle store = landed.parent().store();
        SnapshotStore snapshots = store.snapshots();
        long id = landed.snapshot().id();
        Optional<String> misfit;
        try {
            misfit = misfit(landed, context).filter(reason -> !snapshots.exists(id + 1));
        } catch (SkiffException e) {
            // The commit has landed, and nothing is known against it.
            return;
        }
        if (misfit.isEmpty()) {
            return;
        }
        try {
            store.history().takeBack(landed.snapshot());
        } catch (SkiffException e) {
            throw new SkiffException(
                    ErrorCode.COMMIT_UNKNOWN,
                    "Snapshot " + id + " of " + store.name() + " could not be taken back, though " + misfit.get()
                            + " during its commit. " + e.getMessage(),
                    e);
        }
        throw Conflicts.conflict(landed.parent(), misfit.get());
    }

    private static Optional<String> misfit(Attempt landed, TaskContext context) {
        TableState result = landed.result();
        SchemaStore schemas = result.store().schemas();
        if (CarriedSchema.isCarriedBy(landed.snapshot())
                || schemas.find(result.schema().id() + 1).isEmpty()) {
            return Optional.empty();
        }
        SchemaStep step = new SchemaStep(result.schema(), schemas.latest());
        // Some options change only while a table is empty; any other change holds if the files fit it.
        return step.obstacle()
                .filter(obstacle -> landed.parent().snapshot() == null
                        || !new SchemaFit(step, result, context)
                                .misfits(result.liveFiles(landed.changes().buckets(), context))
                                .isEmpty());
    }

    /** Throws CONFLICT if the table that had the schema has given way to another. */
    public static void checkSameTable(TableSchema used, TableState latest) {
        if (latest.schema().equals(used)) {
            return;
        }
        if (!latest.store().schemas().isSameTable(used)) {
            throw Conflicts.conflict(latest, "it was dropped and made again");
        }
        if (CarriedSchema.isReplacedSince(latest.store(), latest.snapshot(), used.id())) {
            throw Conflicts.conflict(latest, "it was replaced");
        }
    }
}
