package dev.skiff.sql.transfer;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.RowRange;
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
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parquet files as one table, scanned in parallel and only in the columns that a query needs. */
record ParquetRelation(String name, List<ParquetFile> files) implements Relation {
    private static final long ROWS_PER_SPLIT = 1 << 19;

    ParquetRelation {
        RowType first = files.get(0).columns();
        for (ParquetFile file : files) {
            if (!file.columns().names().equals(first.names())
                    || !file.columns().types().equals(first.types())) {
                throw new SkiffException(
                        ErrorCode.TYPE_MISMATCH,
                        file.stored() + " has the columns " + file.columns() + ", but "
                                + files.get(0).stored() + " has " + first);
            }
        }
    }

    @Override
    public RowType rowType() {
        return new RowType(files.get(0).columns().fields().stream()
                .map(field -> field.withNullable(true))
                .toList());
    }

    @Override
    public RelationStatistics statistics(Predicate predicate, TaskContext context) {
        return RelationStatistics.ofRowCount(
                files.stream().mapToLong(ParquetFile::rowCount).sum());
    }

    @Override
    public ScanPlan plan(ScanRequest request, TaskContext context) {
        List<Split> splits = new ArrayList<>();
        for (ParquetFile file : files) {
            context.tally().planFileBytes(file.stored().size());
            for (long start = 0; start < file.rowCount(); start += ROWS_PER_SPLIT) {
                splits.add(new Part(
                        file, new RowRange(start, Math.min(file.rowCount(), start + ROWS_PER_SPLIT)), request));
            }
        }
        return new ScanPlan(splits, "read=raw, files=" + files.size() + "/" + files.size());
    }

    private record Part(ParquetFile file, RowRange rows, ScanRequest request) implements Split {
        @Override
        public long estimatedRows() {
            return rows.length();
        }

        @Override
        public BatchReader open(List<RowFilter> filters, TaskContext context) {
            List<Integer> needed = Stream.concat(
                            request.columns().stream(), filters.stream().flatMap(filter -> filter.columns().stream()))
                    .distinct()
                    .toList();
            BatchReader narrow = file.read(file.columns().project(needed).fields(), rows, request.predicate(), context);
            // Filters address whole rows, so the columns that nobody reads stand there as NULL.
            BatchReader whole = new BatchReader() {
                @Override
                public @Nullable Batch next() {
                    Batch batch = narrow.next();
                    return batch == null
                            ? null
                            : new Batch(
                                    IntStream.range(0, file.columns().size())
                                            .mapToObj(i -> needed.contains(i)
                                                    ? batch.column(needed.indexOf(i))
                                                    : ConstantVector.of(SimpleType.NULL, null, batch.size()))
                                            .toList(),
                                    batch.size());
                }

                @Override
                public void close() {
                    narrow.close();
                }
            };
            return ComputedRelation.narrow(whole, filters, request.columns());
        }
    }
}
