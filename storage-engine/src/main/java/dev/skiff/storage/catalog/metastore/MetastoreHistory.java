package dev.skiff.storage.catalog.metastore;

import dev.skiff.storage.commit.FileHistory;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.CommitOutcome;
import dev.skiff.storage.snapshot.Delta;
import dev.skiff.storage.snapshot.IntentStore;
import dev.skiff.storage.snapshot.PartitionTotals;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The files of a table, with the metastore's copy of its definition and its partitions kept in step. */
final class MetastoreHistory extends FileHistory {
    private final TableHandle table;
    private final MetastoreLink link;
    private final Supplier<IntentStore> intents;

    MetastoreHistory(TableHandle table, MetastoreLink link, Supplier<IntentStore> intents) {
        super(table);
        this.table = table;
        this.link = link;
        this.intents = intents;
    }

    /** Partitions are listed before their rows land, since an empty one is harmless and a missing one hides rows from Hive. */
    @Override
    public CommitOutcome commit(@Nullable Snapshot parent, Snapshot snapshot, Delta delta) {
        PartitionSync partitions = link.metastore()
                .partitions(table, delta.schema())
                .map(list -> new PartitionSync(table, list))
                .orElse(null);
        if (partitions == null || snapshot.commitKind() == CommitKind.COMPACT) {
            return super.commit(parent, snapshot, delta);
        }
        List<PartitionTotals> totals = delta.totals();
        partitions.beforeCommit(totals);
        CommitOutcome outcome = super.commit(parent, snapshot, delta);
        if (outcome == CommitOutcome.Known.COMMITTED) {
            partitions.afterCommit(new TableState(table, delta.parentSchema(), parent), snapshot, totals);
        }
        return outcome;
    }

    /** The metastore is asked first, since it may refuse, and a schema file that others have seen cannot be taken back. */
    @Override
    public boolean alter(TableSchema previous, TableSchema next) {
        if (!table.paths().isMain()) {
            return super.alter(previous, next);
        }
        Location folder = table.paths().root();
        return link.locked(folder, List.of(table.name()), () -> {
            TableSchema current = schemas().latest();
            if (current.id() != previous.id() || current.timeMillis() != previous.timeMillis()) {
                return false;
            }
            link.metastore().update(table.name(), folder, previous, next);
            boolean stored = false;
            try {
                stored = super.alter(previous, next);
                return stored;
            } finally {
                if (!stored) {
                    link.metastore()
                            .update(table.name(), folder, next, schemas().latest());
                }
            }
        });
    }

    @Override
    public Optional<IntentStore> intents() {
        return Optional.of(intents.get());
    }
}
