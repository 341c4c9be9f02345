package dev.skiff.storage.catalog;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.SchemaStore;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SuccessorSchemas;
import dev.skiff.storage.snapshot.CommitOutcome;
import dev.skiff.storage.snapshot.ConsumerStore;
import dev.skiff.storage.snapshot.Delta;
import dev.skiff.storage.snapshot.History;
import dev.skiff.storage.snapshot.HistoryFiles;
import dev.skiff.storage.snapshot.IntentStore;
import dev.skiff.storage.snapshot.QueryAuthority;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.TagStore;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The history of a table of {@link ServedCatalog}. It grants none of the work that needs files. */
record ServedHistory(TableHandle table, Entry entry) implements History {
    /** What the catalog holds of one table. Changes take its monitor. */
    static final class Entry {
        final Location location;
        final NavigableMap<Long, TableSchema> schemas = new ConcurrentSkipListMap<>();
        final NavigableMap<Long, Snapshot> snapshots = new ConcurrentSkipListMap<>();
        final Map<BinaryRow, Long> records = new ConcurrentHashMap<>();

        /** Null once it is dropped. */
        volatile @Nullable TableName name;

        /** Whether commits land without their writer hearing of it. */
        volatile boolean losesAnswers;

        /** What it answers about rows and columns, if it does. */
        volatile @Nullable QueryAuthority authority;

        Entry(TableName name, Location location, TableSchema schema) {
            this.name = name;
            this.location = location;
            schemas.put(schema.id(), schema);
        }
    }

    @Override
    public SchemaStore schemas() {
        return new Schemas(table.name(), visible(entry.schemas));
    }

    @Override
    public SnapshotStore snapshots() {
        return new Run(visible(entry.snapshots));
    }

    @Override
    public SnapshotStore changelogs() {
        return new Run(new TreeMap<>());
    }

    @Override
    public TagStore tags() {
        return new TagStore(table.io(), table.paths().tags());
    }

    @Override
    public ConsumerStore consumers() {
        return new ConsumerStore(table.io(), table.paths().consumers());
    }

    @Override
    public List<String> branchNames() {
        return List.of();
    }

    @Override
    public boolean isUnwritten() {
        if (!schemas().exists()) {
            throw schemas().gone();
        }
        return entry.snapshots.isEmpty();
    }

    @Override
    public CommitOutcome commit(@Nullable Snapshot parent, Snapshot snapshot, Delta delta) {
        synchronized (entry) {
            boolean replaces = !delta.schema().equals(delta.parentSchema());
            if (!schemas().exists()
                    || !snapshots().latest().equals(Optional.ofNullable(parent))
                    || (replaces && !alter(delta.parentSchema(), delta.schema()))) {
                return CommitOutcome.Known.LOST;
            }
            entry.snapshots.put(snapshot.id(), snapshot);
            if (replaces && !SuccessorSchemas.canShareHistory(delta.parentSchema(), delta.schema())) {
                entry.snapshots.headMap(snapshot.id()).clear();
                entry.records.clear();
            }
            delta.totals().forEach(totals -> entry.records.merge(totals.partition(), totals.records(), Long::sum));
        }
        return entry.losesAnswers
                ? new CommitOutcome.Unknown(new SkiffException(ErrorCode.IO_ERROR, "The catalog did not answer"))
                : CommitOutcome.Known.COMMITTED;
    }

    @Override
    public void takeBack(Snapshot snapshot) {
        synchronized (entry) {
            if (!snapshots().latest().equals(Optional.of(snapshot))) {
                throw new SkiffException(ErrorCode.CONFLICT, "Another commit has followed it");
            }
            entry.snapshots.remove(snapshot.id());
        }
    }

    @Override
    public boolean alter(TableSchema previous, TableSchema next) {
        synchronized (entry) {
            return schemas().latest().equals(previous) && entry.schemas.putIfAbsent(next.id(), next) == null;
        }
    }

    @Override
    public Optional<QueryAuthority> authority() {
        return Optional.ofNullable(entry.authority);
    }

    @Override
    public Optional<HistoryFiles> upkeep() {
        return Optional.empty();
    }

    @Override
    public Optional<HistoryFiles> files() {
        return Optional.empty();
    }

    @Override
    public Optional<IntentStore> intents() {
        return Optional.empty();
    }

    /** A request gives the table's name and its identity, and both must still hold. */
    private <T> NavigableMap<Long, T> visible(NavigableMap<Long, T> all) {
        return table.name().equals(entry.name) && table.paths().isMain() ? all : new TreeMap<>();
    }

    private record Schemas(TableName table, NavigableMap<Long, TableSchema> held) implements SchemaStore {
        @Override
        public boolean exists() {
            return !held.isEmpty();
        }

        @Override
        public List<Long> ids() {
            return List.copyOf(held.keySet());
        }

        @Override
        public Optional<TableSchema> findLatest() {
            return Optional.ofNullable(held.lastEntry()).map(Map.Entry::getValue);
        }

        @Override
        public Optional<TableSchema> find(long id) {
            return Optional.ofNullable(held.get(id));
        }

        @Override
        public TableSchema byId(long id) {
            return find(id).orElseThrow(this::gone);
        }
    }

    private record Run(NavigableMap<Long, Snapshot> held) implements SnapshotStore {
        @Override
        public Optional<Snapshot> find(long id) {
            return Optional.ofNullable(held.get(id));
        }

        @Override
        public boolean exists(long id) {
            return held.containsKey(id);
        }

        @Override
        public List<Long> ids() {
            return List.copyOf(held.keySet());
        }

        @Override
        public OptionalLong latestId() {
            return latest().stream().mapToLong(Snapshot::id).findFirst();
        }

        @Override
        public OptionalLong earliestId() {
            return earliest().stream().mapToLong(Snapshot::id).findFirst();
        }

        @Override
        public Optional<Snapshot> latest(Consumer<String> warnings) {
            return Optional.ofNullable(held.lastEntry()).map(Map.Entry::getValue);
        }

        @Override
        public Optional<Snapshot> earliest() {
            return Optional.ofNullable(held.firstEntry()).map(Map.Entry::getValue);
        }

        @Override
        public SkiffException lost(long id) {
            return new SkiffException(ErrorCode.FILE_NOT_FOUND, "The catalog has lost snapshot " + id);
        }
    }
}
