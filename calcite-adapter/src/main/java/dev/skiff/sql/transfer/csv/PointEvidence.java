package dev.skiff.sql.transfer.csv;

import dev.skiff.sql.transfer.convert.ExactCasts;
import dev.skiff.sql.transfer.convert.Spellings;
import dev.skiff.sql.transfer.convert.TextCasts;
import dev.skiff.sql.transfer.convert.TextRows;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.BytesVector;
import org.jspecify.annotations.Nullable;

/** What a CSV column shows of whether 1.000 is one or a thousand. Nearly every column settles that in its first rows. */
final class PointEvidence {
    private static final int GROUP_DIGITS = 3;

    private record Suspect(String place, String value) {}

    private final int position;
    private final Field column;
    private boolean doubtful;
    private boolean hasTrailingZero;
    private boolean hasBareNumber;
    private @Nullable Suspect suspect;

    PointEvidence(int position, Field column, char delimiter) {
        this.position = position;
        this.column = column;
        // Spreadsheets use semicolons where the comma starts a fraction, and the point parts thousands.
        doubtful = delimiter == ';' && ExactCasts.places(column.type()) < GROUP_DIGITS;
    }

    /** True once a value is no number, or one that nobody writes who parts thousands with points. */
    boolean isSettledBy(TextRows rows) {
        BytesVector texts = rows.column(position);
        for (int row = 0; row < rows.size(); row++) {
            if (settles(texts, row, rows)) {
                return true;
            }
        }
        return false;
    }

    /** For the end of a column that nothing settled. Who pads a fraction with zeros would have written 980 as 980.000. */
    void check() {
        if (suspect != null && (doubtful || (hasTrailingZero && hasBareNumber))) {
            throw new SkiffException(
                    ErrorCode.MALFORMED_INPUT,
                    suspect.place() + ", column '" + column.name() + "': cannot load '" + suspect.value() + "': "
                            + Spellings.AMBIGUOUS_POINT);
        }
    }

    private boolean settles(BytesVector texts, int row, TextRows rows) {
        byte[] data = texts.data();
        int whole = 0;
        int fraction = 0;
        int marks = 0;
        boolean leadingZero = false;
        for (int i = texts.start(row); i < texts.end(row); i++) {
            boolean digit = data[i] >= '0' && data[i] <= '9';
            if (digit && marks == 0) {
                leadingZero |= whole == 0 && data[i] == '0';
                whole++;
            } else if (digit) {
                fraction++;
            } else if (data[i] == '.' || (data[i] == ',' && marks > 0)) {
                marks++;
            } else if (data[i] != ' ' && data[i] != '-' && data[i] != '+') {
                return !TextCasts.meansNull(Spellings.trim(texts.getString(row)));
            }
        }
        doubtful |= marks > 1;
        hasBareNumber |= marks == 0 && whole > 0 && !leadingZero;
        hasTrailingZero |= marks == 1 && data[texts.end(row) - 1] == '0';
        if (marks == 1 && suspect == null) {
            suspect = new Suspect(rows.place(row), texts.getString(row));
        }
        return whole > GROUP_DIGITS || (marks == 1 && (fraction != GROUP_DIGITS || whole == 0 || leadingZero));
    }
}
