package dev.skiff.sql.transfer.csv;

import dev.skiff.sql.transfer.FileOption;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.convert.ColumnMatch;
import dev.skiff.sql.transfer.convert.Spellings;
import dev.skiff.sql.transfer.convert.TextRows;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Passes a CSV file's records on, and at their end reports what only the whole file shows. */
public final class CsvReview implements TextRows.Source {
    private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?totals?:?|sum(me)?:?|合计|总计");

    private final TextRows.Source source;
    private final TaskContext context;
    private final int firstColumn;
    private final List<PointEvidence> undecided = new ArrayList<>();
    private @Nullable TextRows last;

    /** For {@code read_csv} the columns have no types yet, and any of them may turn out to hold numbers. */
    public CsvReview(TextRows.Source source, CsvShape shape, RowType table, FileOptions options, TaskContext context) {
        this.source = source;
        this.context = context;
        List<Integer> columns = shape.names().stream()
                .map(name -> ColumnMatch.find(table, name))
                .filter(column -> column >= 0)
                .toList();
        firstColumn = columns.size() > 1 ? columns.get(0) : -1;
        for (int column : options.decimalSeparator() == null && !options.allText() ? columns : List.<Integer>of()) {
            DataType type = table.field(column).type();
            if (options.use() == FileOption.Use.READ_CSV
                    || (type.kind().isNumeric() && !type.kind().isInteger())) {
                undecided.add(new PointEvidence(column, table.field(column), shape.delimiter()));
            }
        }
    }

    @Override
    public @Nullable TextRows next() {
        TextRows rows = source.next();
        if (rows != null) {
            undecided.removeIf(points -> points.isSettledBy(rows));
            last = rows;
        } else {
            undecided.forEach(PointEvidence::check);
            warnOfTotals();
        }
        return rows;
    }

    @Override
    public void close() {
        source.close();
    }

    private void warnOfTotals() {
        if (last != null
                && firstColumn >= 0
                && last.columns().get(firstColumn).getObject(last.size() - 1) instanceof String label
                && TOTAL.matcher(Spellings.trim(label)).matches()) {
            context.warn(last.place(last.size() - 1) + ": the last row begins with '" + label
                    + "', and is read as data; if it sums the others up, remove it or filter it out");
        }
    }
}
