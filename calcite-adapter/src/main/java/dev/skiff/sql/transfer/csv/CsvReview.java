package dev.skiff.sql.transfer.csv;

import dev.skiff.sql.transfer.FileOption;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.convert.ColumnMatch;
import dev.skiff.sql.transfer.convert.Spellings;
import dev.skiff.sql.transfer.convert.TextRows;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Looks for numbers whose points may part thousands, and for a last row of totals. */
public final class CsvReview implements TextRows.Review {
    private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?totals?:?|sum(me)?:?|合计|总计");

    private final Consumer<String> warnings;
    private final int firstColumn;
    private final List<PointEvidence> undecided = new ArrayList<>();
    private @Nullable TextRows last;

    /** For {@code read_csv} the columns have no types yet, and any of them may turn out to hold numbers. */
    public CsvReview(CsvShape shape, RowType table, FileOptions options, Consumer<String> warnings) {
        this.warnings = warnings;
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
    public void add(TextRows rows) {
        undecided.removeIf(points -> points.isSettledBy(rows));
        last = rows.size() > 0 ? rows : last;
    }

    @Override
    public void end() {
        undecided.forEach(PointEvidence::check);
        warnOfTotals();
    }

    private void warnOfTotals() {
        if (last != null
                && firstColumn >= 0
                && last.column(firstColumn).getObject(last.size() - 1) instanceof String label
                && TOTAL.matcher(Spellings.trim(label)).matches()) {
            warnings.accept(last.place(last.size() - 1) + ": the last row begins with '" + label
                    + "', and is read as data; if it sums the others up, remove it or filter it out");
        }
    }
}
