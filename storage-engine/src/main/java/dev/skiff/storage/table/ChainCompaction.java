package dev.skiff.storage.table;

import dev.skiff.storage.auth.Guard;
import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.TableRelations;
import dev.skiff.storage.read.branch.BranchLayer;
import dev.skiff.storage.read.branch.ChainLayer;
import dev.skiff.storage.read.file.ChainedReader;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.Chain;
import dev.skiff.storage.scan.Levels;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.TableTransaction;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.write.NamedPartitions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Stores partitions of a chain table, merged, in its full branch, so that neither they nor later ones need the earlier deltas. */
public final class ChainCompaction {
    /**
     * What was done.
     *
     * @param skipped the partitions that the full branch had already, and kept
     */
    public record Result(int partitions, long rows, int skipped) {}

    private ChainCompaction() {}

    /** Takes the partitions of deltas that have the given values. With {@code overwrite}, also those that are full already. */
    public static Result run(
            Table table, Map<String, @Nullable Object> values, boolean overwrite, TaskContext context) {
        Chain chain = Chain.of(table.schema())
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        table.name() + " is no chain table: that needs '" + Chain.ENABLED + "', '" + Chain.FULL_BRANCH
                                + "' and '" + Chain.DELTA_BRANCH + "'"));
        TableHandle deltas = table.store().existingBranch(chain.deltaBranch());
        TableTransaction transaction =
                TableTransaction.begin(table.store().existingBranch(chain.fullBranch()), context);
        try (TableWriter writer = transaction.newWriter(Map.of(), context)) {
            BranchLayer full = layer(transaction.state(context));
            BranchLayer delta = layer(Intents.honour(TableState.latest(deltas), true, context));
            NamedPartitions named = NamedPartitions.matching(table.schema(), List.of(values));
            Set<BinaryRow> stored =
                    new HashSet<>(full.partitions(Predicate.always(), context).keySet());
            Map<BinaryRow, List<ManifestEntry>> chosen = new HashMap<>(delta.partitions(Predicate.always(), context));
            stored.removeIf(partition -> !named.contains(partition));
            chosen.keySet()
                    .removeIf(partition -> !named.contains(partition) || (!overwrite && stored.contains(partition)));
            stored.removeAll(chosen.keySet());
            long rows = 0;
            if (!chosen.isEmpty()) {
                Relation merged = new ChainLayer(chain, full, delta).rows(chosen, context);
                if (overwrite) {
                    writer.dropPartitions(
                            chosen.keySet().stream().map(chain::valuesOf).toList());
                }
                rows = copy(merged, writer, context);
                writer.finish();
                transaction.commit(context);
            }
            return new Result(chosen.size(), rows, stored.size());
        } finally {
            transaction.rollback();
        }
    }

    private static BranchLayer layer(TableState state) {
        TableSchema schema = Guard.of(state).reveal(state.schema(), "compact the chain of");
        return new BranchLayer(state.withSchema(schema), Levels.VISIBLE, TableRelations::of);
    }

    private static long copy(Relation source, TableWriter writer, TaskContext context) {
        ScanRequest all = new ScanRequest(RecordColumns.all(source.rowType().size()), Predicate.always());
        long rows = 0;
        try (BatchReader batches =
                ChainedReader.of(source.plan(all, context).splits(), split -> split.open(List.of(), context))) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                writer.insert(batch);
                rows += batch.size();
            }
        }
        return rows;
    }
}
