package dev.skiff.storage.read.change;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.read.file.ChainedReader;
import dev.skiff.storage.schema.SystemFields;
import dev.skiff.storage.source.ConvertedSplit;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.source.Split;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An audit log with each of the table's columns as an array: of one value, or of the old and the new one of an update.
 *
 * @param pairs whether the records come in the order of their commits, so that a -U and the +U after it are one update
 */
public record BinlogRelation(Relation auditLog, boolean pairs) implements Relation {
    private static final int KIND = 0;

    /** The same view of a part of the audit log. */
    public BinlogRelation narrowed(UnaryOperator<Relation> part) {
        return new BinlogRelation(part.apply(auditLog), pairs);
    }

    @Override
    public String name() {
        return auditLog.name().substring(0, auditLog.name().lastIndexOf('$')) + "$binlog";
    }

    @Override
    public RowType rowType() {
        return new RowType(auditLog.rowType().fields().stream()
                .map(column -> isSystem(column)
                        ? column
                        : column.withType(new ArrayType(column.type())).withDefaultValue(null))
                .toList());
    }

    @Override
    public RelationStatistics statistics(Predicate predicate, TaskContext context) {
        return RelationStatistics.ofRowCount(
                auditLog.statistics(Predicate.always(), context).rowCount());
    }

    @Override
    public ScanPlan plan(ScanRequest request, TaskContext context) {
        List<Integer> read = Stream.concat(Stream.of(KIND), ConvertedSplit.columnsOf(request).stream())
                .distinct()
                .toList();
        RowType shown = rowType().project(read);
        ScanPlan records = auditLog.plan(new ScanRequest(read, Predicate.always()), context);
        // The halves of an update may lie on either side of a cut between splits, or between files.
        List<Split> splits = pairs ? List.of(new InTurn(records.splits())) : records.splits();
        return new ScanPlan(
                splits.stream()
                        .<Split>map(split ->
                                new ConvertedSplit(split, rows -> new Packer(rows, shown), read, request.columns()))
                        .toList(),
                records.description());
    }

    private static boolean isSystem(Field column) {
        return column.id() == SystemFields.ROW_KIND.id() || column.id() == SystemFields.SEQUENCE_NUMBER.id();
    }

    private record InTurn(List<Split> splits) implements Split {
        @Override
        public long estimatedRows() {
            return splits.stream().mapToLong(Split::estimatedRows).sum();
        }

        @Override
        public BatchReader open(List<RowFilter> filters, TaskContext context) {
            return ChainedReader.of(splits, split -> split.open(filters, context));
        }
    }

    private final class Packer implements BatchReader {
        private final BatchReader records;
        private final RowType shown;

        /** A -U that ended the last batch, and waits for its +U. */
        private @Nullable Batch held;

        Packer(BatchReader records, RowType shown) {
            this.records = records;
            this.shown = shown;
        }

        @Override
        public @Nullable Batch next() {
            Batch waiting = held;
            held = null;
            Batch batch = records.next();
            if (batch == null) {
                return waiting == null ? null : pack(waiting);
            }
            batch = waiting == null ? batch : Batch.concat(batch.types(), List.of(waiting, batch));
            int last = batch.size() - 1;
            if (pairs && last >= 0 && is(batch, last, "-U")) {
                held = batch.slice(last, 1);
                batch = batch.slice(0, last);
            }
            return pack(batch);
        }

        @Override
        public void close() {
            records.close();
        }

        /** The records stay where they are, as the arrays' elements. An update has its +U's kind and its -U's number. */
        private Batch pack(Batch batch) {
            int[] starts = new int[batch.size() + 1];
            int[] lasts = new int[batch.size()];
            int count = 0;
            for (int row = 0; row < batch.size(); count++) {
                boolean update = pairs && row + 1 < batch.size() && is(batch, row, "-U") && is(batch, row + 1, "+U");
                row += update ? 2 : 1;
                lasts[count] = row - 1;
                starts[count + 1] = row;
            }
            List<Vector> columns = new ArrayList<>();
            for (int i = 0; i < shown.size(); i++) {
                Vector values = batch.column(i);
                columns.add(
                        isSystem(shown.field(i))
                                ? values.gather(i == KIND ? lasts : starts, count)
                                : new ListVector(shown.field(i).type(), values.flatten(), starts, null, count));
            }
            return new Batch(columns, count);
        }

        private static boolean is(Batch batch, int row, String kind) {
            return kind.equals(batch.column(KIND).getObject(row));
        }
    }
}
