package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.compact.GlobalIndexer;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.RowRanges;
import dev.skiff.storage.maintain.Commits;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.write.FileChanges;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds or drops the global index of some columns, in one commit. Running jobs only add rows, which no index claims to cover. */
public final class GlobalIndexJob {
    private final TableHandle store;
    private final String kind;
    private final List<Field> columns;
    private final List<Map<String, @Nullable Object>> partitions;
    private final TaskContext context;
    private @Nullable Built built;

    private record Built(TableState base, List<IndexEntry> files) {}

    /** @param partitions as in {@link CompactionRequest} */
    public GlobalIndexJob(
            TableHandle store,
            String kind,
            List<Field> columns,
            List<Map<String, @Nullable Object>> partitions,
            TaskContext context) {
        this.store = store;
        this.kind = kind;
        this.columns = columns;
        this.partitions = partitions;
        this.context = context;
    }

    /** Indexes the first column in the rows that have no such index yet, and returns the new files. */
    public List<IndexEntry> create(Map<String, String> hints) {
        context.awaitTurn(Turn.Size.LONG);
        commit(latest -> {
            if (built == null || !holdsOn(built, latest)) {
                TableState state = latest.withSchema(latest.schema().withOptions(hints));
                RowType now = state.schema().rowType();
                int position = now.indexOfId(columns.get(0).id());
                if (position < 0) {
                    throw Conflicts.conflict(
                            latest, "the column '" + columns.get(0).name() + "' was dropped");
                }
                built = new Built(
                        latest,
                        new GlobalIndexer(state, now.field(position), kind, context)
                                .index(IndexJobs.named(state, partitions).liveFiles(state, context)));
            }
            return FileChanges.ofIndex(built.files(), List.of());
        });
        return Objects.requireNonNull(built).files();
    }

    /** Returns the index files that go, or with {@code dryRun} would. */
    public List<IndexEntry> drop(boolean dryRun) {
        List<IndexEntry> found = new ArrayList<>();
        commit(latest -> {
            found.clear();
            found.addAll(IndexJobs.named(latest, partitions).index(existing(latest)));
            return dryRun ? FileChanges.NONE : FileChanges.ofIndex(List.of(), List.copyOf(found));
        });
        return found;
    }

    private List<IndexEntry> existing(TableState state) {
        List<Integer> ids = columns.stream().map(Field::id).toList();
        return state.indexEntries().stream()
                .filter(entry -> entry.isGlobal(kind, ids))
                .toList();
    }

    /** Whether others have only inserted rows and compacted, and the indexed rows still have their ids. */
    private boolean holdsOn(Built old, TableState latest) {
        List<RowRange> ids = RowRanges.union(
                old.files().stream()
                        .map(entry ->
                                Objects.requireNonNull(entry.globalIndex()).rowIds())
                        .toList(),
                List.of());
        return old.base().schema().equals(latest.schema())
                && new Conflicts(old.base(), latest, context).onlyAdditions().isPresent()
                && existing(old.base()).equals(existing(latest))
                && RowRanges.difference(ids, RowSource.idsOf(latest.liveFiles(context)))
                        .isEmpty();
    }

    private void commit(Function<TableState, FileChanges> changes) {
        Commits.run(store, context, latest -> new Commit(CommitKind.APPEND, changes.apply(latest)));
    }
}
