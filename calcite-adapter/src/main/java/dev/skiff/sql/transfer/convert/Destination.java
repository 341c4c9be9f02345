package dev.skiff.sql.transfer.convert;

import dev.skiff.sql.transfer.BadRow;
import dev.skiff.sql.transfer.BadRows;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The columns that one statement fills, with their conversions. All its files share those, and so one order of day and month.
 *
 * @param wanted the positions of the columns that the converted batches have
 */
public record Destination(RowType table, FileOptions options, List<ColumnConversion> columns, List<Integer> wanted) {
    /** Some rows of a file, before they are converted. */
    public interface Rows {
        int size();

        /** The values for the table's column at that position. */
        Vector column(int position);

        BadRow bad(int row, String column, String cause, SkiffException fault);
    }

    /** @param rows which of the given rows the batch has */
    public record Converted(Batch batch, int[] rows) {}

    public static Destination of(RowType table, FileOptions options, TaskContext context) {
        return of(
                table,
                options,
                table.fields().stream().map(column -> new Spellings(options)).toList(),
                context);
    }

    public static Destination of(RowType table, FileOptions options, List<Spellings> spellings, TaskContext context) {
        List<Integer> all = IntStream.range(0, table.size()).boxed().toList();
        return new Destination(
                table,
                options,
                all.stream()
                        .map(i -> new ColumnConversion(
                                table.field(i),
                                spellings.get(i),
                                context.settings().zone()))
                        .toList(),
                all);
    }

    public Destination only(List<Integer> positions) {
        return new Destination(table, options, columns, positions);
    }

    /** Leaves out the rows with a value that does not fit, and reports each once, in their order. */
    public Converted convert(Rows rows, BadRows badRows) {
        Map<Integer, BadRow> faults = new TreeMap<>();
        List<Vector> converted = new ArrayList<>();
        for (int position : wanted) {
            converted.add(columns.get(position).convert(rows.column(position), (row, cause, fault) -> {
                BadRow bad = rows.bad(row, table.field(position).name(), cause, fault);
                if (badRows == BadRows.REFUSE) {
                    throw bad.refusal();
                }
                faults.putIfAbsent(row, bad);
            }));
        }
        faults.values().forEach(badRows::add);
        int[] kept = new int[rows.size() - faults.size()];
        for (int row = 0, count = 0; count < kept.length; row++) {
            if (faults.isEmpty() || !faults.containsKey(row)) {
                kept[count++] = row;
            }
        }
        Batch batch = new Batch(converted, rows.size());
        return new Converted(faults.isEmpty() ? batch : batch.gather(kept, kept.length), kept);
    }

    /** The error for a value, whose place is its file, and its line or row there. */
    static SkiffException refusal(String place, String column, String cause, SkiffException fault) {
        return new SkiffException(fault.code(), place + ", column '" + column + "': " + cause, fault);
    }
}
