package dev.skiff.sql.transfer.scan;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.source.ComputedRelation;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.source.Split;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Files as one table. A scan opens only those whose paths may match its conditions. */
record FilesRelation(String name, Survey survey, PathColumns paths) implements Relation {
    @Override
    public RowType rowType() {
        return new RowType(Stream.concat(survey.columns().fields().stream(), paths.columns().fields().stream())
                .toList());
    }

    @Override
    public RelationStatistics statistics(Predicate predicate, TaskContext context) {
        return RelationStatistics.ofRowCount(
                matching(predicate).stream().mapToLong(Survey.Part::rowCount).sum());
    }

    @Override
    public ScanPlan plan(ScanRequest request, TaskContext context) {
        List<Survey.Part> parts = matching(request.predicate());
        long bytes = parts.stream().mapToLong(Survey.Part::bytes).sum();
        context.tally().planFileBytes(bytes);
        long files = parts.stream().map(Survey.Part::file).distinct().count();
        return new ScanPlan(
                parts.stream()
                        .<Split>map(part -> new PartSplit(part, request, bytes, this))
                        .toList(),
                "read=raw, files=" + files + "/" + paths.values().size());
    }

    private List<Survey.Part> matching(Predicate predicate) {
        return survey.parts().stream()
                .filter(part -> paths.mayMatch(part.file(), predicate))
                .toList();
    }

    private record PartSplit(Survey.Part part, ScanRequest request, long allBytes, FilesRelation relation)
            implements Split {
        @Override
        public long estimatedRows() {
            return part.rowCount();
        }

        @Override
        public BatchReader open(List<RowFilter> filters, TaskContext context) {
            int stored = relation.survey.columns().size();
            PathColumns paths = relation.paths;
            List<Integer> needed = Stream.concat(
                            request.columns().stream(), filters.stream().flatMap(filter -> filter.columns().stream()))
                    .filter(column -> column < stored)
                    .distinct()
                    .toList();
            BatchReader narrow =
                    part.opener().open(needed, request.predicate(), Survey.share(context, part.bytes(), allBytes));
            BatchReader whole = narrow.map(batch -> {
                // Filters address whole rows, so the columns that nobody reads stand there as NULL.
                List<Vector> columns = new ArrayList<>(
                        Collections.nCopies(stored, ConstantVector.of(SimpleType.NULL, null, batch.size())));
                for (int i = 0; i < needed.size(); i++) {
                    columns.set(needed.get(i), batch.column(i));
                }
                for (int i = 0; i < paths.columns().size(); i++) {
                    columns.add(ConstantVector.of(
                            paths.columns().field(i).type(), paths.value(part.file(), i), batch.size()));
                }
                return new Batch(columns, batch.size());
            });
            return ComputedRelation.narrow(whole, filters, request.columns());
        }
    }
}
