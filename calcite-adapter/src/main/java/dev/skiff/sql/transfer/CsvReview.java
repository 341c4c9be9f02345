package dev.skiff.sql.transfer;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.BytesVector;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Passes a CSV file's records on, and at their end reports what only the whole file shows. */
final class CsvReview implements TextRows.Source {
    private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?totals?:?|sum(me)?:?|合计|总计");
    private static final int GROUP_DIGITS = 3;

    private final TextRows.Source source;
    private final TaskContext context;
    private final int firstColumn;
    private final List<Points> undecided = new ArrayList<>();
    private @Nullable TextRows last;

    /** For {@code read_csv} the columns have no types yet, and any of them may turn out to hold numbers. */
    CsvReview(TextRows.Source source, CsvShape shape, RowType table, FileOptions options, TaskContext context) {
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
                // Spreadsheets use semicolons where the comma starts a fraction, and the point parts thousands.
                boolean doubtful = shape.delimiter() == ';' && ExactCasts.places(type) < GROUP_DIGITS;
                undecided.add(new Points(column, table.field(column).name(), doubtful));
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
            undecided.forEach(Points::check);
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

    /** What a column shows of whether 1.000 is one or a thousand. Nearly every column settles that in its first rows. */
    private static final class Points {
        private final int column;
        private final String name;
        private boolean doubtful;
        private boolean hasTrailingZero;
        private boolean hasBareNumber;
        private @Nullable Suspect suspect;

        private record Suspect(String place, String value) {}

        Points(int column, String name, boolean doubtful) {
            this.column = column;
            this.name = name;
            this.doubtful = doubtful;
        }

        /** True once a value is no number, or one that nobody writes who parts thousands with points. */
        boolean isSettledBy(TextRows rows) {
            BytesVector texts = rows.columns().get(column);
            byte[] data = texts.data();
            for (int row = 0; row < rows.size(); row++) {
                int whole = 0;
                int fraction = 0;
                int marks = 0;
                boolean leadingZero = false;
                for (int i = texts.start(row); i < texts.end(row); i++) {
                    if (data[i] == '.' || (data[i] == ',' && marks > 0)) {
                        marks++;
                    } else if (data[i] < '0' || data[i] > '9') {
                        if (data[i] != ' ' && data[i] != '-' && data[i] != '+') {
                            if (TextCasts.meansNull(Spellings.trim(texts.getString(row)))) {
                                break;
                            }
                            return true;
                        }
                    } else if (marks == 0) {
                        leadingZero |= whole++ == 0 && data[i] == '0';
                    } else {
                        fraction++;
                    }
                }
                if (whole > GROUP_DIGITS || (marks == 1 && (fraction != GROUP_DIGITS || whole == 0 || leadingZero))) {
                    return true;
                }
                doubtful |= marks > 1;
                hasBareNumber |= marks == 0 && whole > 0 && !leadingZero;
                hasTrailingZero |= marks == 1 && data[texts.end(row) - 1] == '0';
                if (marks == 1 && suspect == null) {
                    suspect = new Suspect(rows.place(row), texts.getString(row));
                }
            }
            return false;
        }

        /** Who pads a fraction with zeros would have written 980 as 980.000. */
        void check() {
            if (suspect != null && (doubtful || (hasTrailingZero && hasBareNumber))) {
                throw new SkiffException(
                        ErrorCode.MALFORMED_INPUT,
                        suspect.place() + ", column '" + name + "': cannot load '" + suspect.value() + "': "
                                + Spellings.AMBIGUOUS_POINT);
            }
        }
    }
}
