package dev.skiff.storage.read.branch;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.FileFilter;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.source.ConvertedSplit;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.source.Split;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Takes each partition from the first layer that has it, whatever conditions there are on other columns. It promises no key,
 * bounds, shards or lookups, since no one branch can vouch for those.
 */
public final class LayeredRelation implements Relation {
    private final Layer own;
    private final List<Layer> layers;
    private final RowType rowType;

    /** What a scan takes from one layer. */
    private record Share(Layer layer, Map<BinaryRow, List<ManifestEntry>> partitions) {}

    /** The own layer, which is among the others, names the columns. Theirs correspond by position. */
    public LayeredRelation(Layer own, List<Layer> layers) {
        this.own = own;
        this.layers = List.copyOf(layers);
        List<Field> columns = new ArrayList<>(own.rowType().fields());
        for (Layer layer : layers) {
            checkAlike(own.state(), layer.state());
            RowType theirs = layer.rowType();
            for (int i = 0; i < columns.size(); i++) {
                columns.set(
                        i,
                        columns.get(i)
                                .withNullable(columns.get(i).nullable()
                                        || theirs.field(i).nullable()));
            }
        }
        rowType = new RowType(columns);
    }

    /** The types are compared by their text, which has no ids of nested fields. */
    public static boolean areAlike(TableState table, TableState branch) {
        TableSchema ours = table.schema();
        TableSchema theirs = branch.schema();
        return ours.rowType().types().toString().equals(theirs.rowType().types().toString())
                && ours.partitionPositions().equals(theirs.partitionPositions());
    }

    /** Refuses a branch whose partitions cannot stand in for the table's. */
    public static void checkAlike(TableState table, TableState branch) {
        TableSchema ours = table.schema();
        TableSchema theirs = branch.schema();
        if (!areAlike(table, branch)) {
            throw new SkiffException(
                    ErrorCode.INVALID_DEFINITION,
                    table.store().key() + " takes partitions from "
                            + branch.store().key()
                            + ", so they need the same types and partition columns, but have " + ours.rowType()
                            + " and "
                            + theirs.rowType() + ". ALTER both alike");
        }
    }

    /** The own branch's rows for a statement that changes them. A scan that might have found another branch's is refused. */
    public Relation forChanging(Relation ownRows) {
        return new OwnRows(this, ownRows);
    }

    @Override
    public String name() {
        return own.state().store().key();
    }

    @Override
    public RowType rowType() {
        return rowType;
    }

    @Override
    public RelationStatistics statistics(Predicate predicate, TaskContext context) {
        return RelationStatistics.ofRowCount(shares(predicate, context).stream()
                .mapToLong(share -> share.layer()
                        .rows(share.partitions(), context)
                        .statistics(Predicate.always(), context)
                        .rowCount())
                .sum());
    }

    @Override
    public ScanPlan plan(ScanRequest request, TaskContext context) {
        List<Split> splits = new ArrayList<>();
        StringJoiner description = new StringJoiner("; ", "read=branches (", ")");
        for (Share share : shares(request.predicate(), context)) {
            Relation rows = share.layer().rows(share.partitions(), context);
            ScanPlan plan =
                    hasOurIds(share.layer()) ? rows.plan(request, context) : planByPosition(rows, request, context);
            splits.addAll(plan.splits());
            description.add(
                    (share.layer() instanceof ChainLayer
                                    ? "chain"
                                    : share.layer().state().store().paths().branch()) + ": " + plan.description());
        }
        return new ScanPlan(splits, description.toString());
    }

    private List<Share> shares(Predicate predicate, TaskContext context) {
        RowType partitionType = own.state().schema().partitionType();
        Predicate onPartitions = predicate.onlyOn(column -> partitionType.indexOfId(column.id()) >= 0);
        if (onPartitions.equals(Predicate.never())) {
            return List.of();
        }
        FileFilter wanted = new FileFilter(own.state(), onPartitions);
        Set<BinaryRow> taken = new HashSet<>();
        List<Share> shares = new ArrayList<>();
        for (Layer layer : layers) {
            Map<BinaryRow, List<ManifestEntry>> partitions = new LinkedHashMap<>(
                    layer.partitions(hasOurIds(layer) ? onPartitions : Predicate.always(), context));
            partitions
                    .keySet()
                    .removeIf(partition -> wanted.within(partition).equals(Predicate.never()) || !taken.add(partition));
            if (!partitions.isEmpty()) {
                shares.add(new Share(layer, partitions));
            }
        }
        return shares;
    }

    /** Predicates name columns by id, and branches that were altered apart may have given them other ids. */
    private boolean hasOurIds(Layer layer) {
        RowType ours = own.state().schema().rowType();
        RowType theirs = layer.state().schema().rowType();
        return ours.types().equals(theirs.types())
                && IntStream.range(0, ours.size())
                        .allMatch(i -> ours.field(i).id() == theirs.field(i).id());
    }

    private ScanPlan planByPosition(Relation rows, ScanRequest request, TaskContext context) {
        List<Integer> read = ConvertedSplit.columnsOf(request);
        List<DataType> types = rowType.project(read).types();
        UnaryOperator<BatchReader> relabel = ConvertedSplit.eachBatch(batch -> new Batch(
                IntStream.range(0, types.size())
                        .mapToObj(i -> batch.column(i).withType(types.get(i)))
                        .toList(),
                batch.size()));
        ScanPlan plan = rows.plan(new ScanRequest(read, Predicate.always()), context);
        return new ScanPlan(
                plan.splits().stream()
                        .<Split>map(split -> new ConvertedSplit(split, relabel, read, request.columns()))
                        .toList(),
                plan.description());
    }

    private record OwnRows(LayeredRelation shown, Relation rows) implements Relation {
        @Override
        public String name() {
            return rows.name();
        }

        @Override
        public RowType rowType() {
            return rows.rowType();
        }

        @Override
        public RelationStatistics statistics(Predicate predicate, TaskContext context) {
            return rows.statistics(predicate, context);
        }

        @Override
        public ScanPlan plan(ScanRequest request, TaskContext context) {
            for (Share share : shown.shares(request.predicate(), context)) {
                if (!share.layer().equals(shown.own)) {
                    TableState other = share.layer().state();
                    String partition = other.store()
                            .paths()
                            .data(other.schema())
                            .partitionName(
                                    share.partitions().keySet().iterator().next());
                    throw new SkiffException(
                            ErrorCode.UNSUPPORTED,
                            "Cannot change the rows that " + name() + " shows from "
                                    + other.store().key()
                                    + (partition.isEmpty() ? "" : ", such as those of " + partition)
                                    + ". Change that branch, or give WHERE a condition on the partition columns that leaves them out");
                }
            }
            return rows.plan(request, context);
        }
    }
}
