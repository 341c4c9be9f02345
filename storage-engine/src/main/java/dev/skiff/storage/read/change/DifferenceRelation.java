package dev.skiff.storage.read.change;

import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.ChangeRule;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.read.SchemaFit;
import dev.skiff.storage.read.Shape;
import dev.skiff.storage.read.file.Kinds;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.read.file.RecordReader;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.Levels;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.source.ComputedRelation;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.source.Split;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The changes between two states of a table that have one schema, with a split for each bucket that differs. */
public record DifferenceRelation(
        String name, TableState before, TableState after, Levels levels, ChangeRule rule, Shape shape)
        implements Relation {
    @Override
    public RowType rowType() {
        return shape.rowType();
    }

    @Override
    public RelationStatistics statistics(Predicate predicate, TaskContext context) {
        return RelationStatistics.ofRowCount(buckets(predicate, context).stream()
                .mapToLong(BucketChanges::changedRows)
                .sum());
    }

    @Override
    public ScanPlan plan(ScanRequest request, TaskContext context) {
        // Rows are compared whole, so every column must be readable.
        shape.sourcesOf(RecordColumns.all(shape.rowType().size()));
        SchemaFit.checkMerges(before, context);
        SchemaFit.checkMerges(after, context);
        List<Split> splits = buckets(request.predicate(), context).stream()
                .<Split>map(bucket -> new ChangeSplit(bucket, shape, request.columns()))
                .toList();
        return new ScanPlan(splits, "read=diff, buckets=" + splits.size());
    }

    private List<BucketChanges> buckets(Predicate predicate, TaskContext context) {
        // Pruning by anything that is not the same for a whole key could leave one side of a change out.
        Predicate safe =
                predicate.onlyOn(field -> after.schema().partitionKeys().contains(field.name())
                        || after.schema().primaryKeys().contains(field.name()));
        Map<BucketId, List<ManifestEntry>> oldFiles =
                FileScan.byBucket(new FileScan(before, safe, context).files(levels));
        Map<BucketId, List<ManifestEntry>> newFiles =
                FileScan.byBucket(new FileScan(after, safe, context).files(levels));
        Set<BucketId> ids = new LinkedHashSet<>(oldFiles.keySet());
        ids.addAll(newFiles.keySet());
        return ids.stream()
                .map(id -> new BucketChanges(
                        new BucketChanges.Side(before, oldFiles.getOrDefault(id, List.of())),
                        new BucketChanges.Side(after, newFiles.getOrDefault(id, List.of())),
                        rule))
                .filter(bucket -> bucket.changedRows() > 0)
                .toList();
    }

    private record ChangeSplit(BucketChanges bucket, Shape shape, List<Integer> columns) implements Split {
        @Override
        public long estimatedRows() {
            return bucket.changedRows();
        }

        @Override
        public BatchReader open(List<RowFilter> filters, TaskContext context) {
            RecordReader changes = bucket.open(context);
            BatchReader wholeRows = new BatchReader() {
                @Override
                public @Nullable Batch next() {
                    Records records = changes.next();
                    return records == null ? null : show(records);
                }

                @Override
                public void close() {
                    changes.close();
                }
            };
            return ComputedRelation.narrow(wholeRows, filters, columns);
        }

        private Batch show(Records records) {
            if (!shape.showsRetractions()) {
                return records.withoutRetractions().values();
            }
            List<Vector> vectors = new ArrayList<>(records.values().columns());
            if (shape.sources().contains(RecordColumns.SEQUENCE)) {
                vectors.add(0, records.sequences());
            }
            vectors.add(0, Kinds.asText(records.kinds()));
            return new Batch(vectors, records.size());
        }
    }
}
