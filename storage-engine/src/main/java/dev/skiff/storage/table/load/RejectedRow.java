package dev.skiff.storage.table.load;

import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.vector.Batch;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row that a load passed over or, without a line, the fault that spoiled a whole file.
 *
 * @param text the row as the file spells it, cut short if it is very long
 */
public record RejectedRow(
        String path,
        @Nullable Long line,
        @Nullable String column,
        String cause,
        @Nullable String text,
        long loadedMillis) {
    private static final int LONGEST_TEXT = 10_000;

    static final RowType COLUMNS = RowType.of(
            new Field(0, "file_path", StringType.STRING, true),
            new Field(1, "line", SimpleType.BIGINT, true),
            new Field(2, "column_name", StringType.STRING, true),
            new Field(3, "cause", StringType.STRING, true),
            new Field(4, "row_text", StringType.STRING, true),
            new Field(5, "loaded_at", new TimestampType(3, true), true));

    public RejectedRow {
        if (text != null && text.codePointCount(0, text.length()) > LONGEST_TEXT) {
            text = text.substring(0, text.offsetByCodePoints(0, LONGEST_TEXT)) + "...";
        }
    }

    public static Batch batchOf(List<RejectedRow> rows) {
        return Batch.ofRows(COLUMNS.types(), rows.stream().map(RejectedRow::row).toList());
    }

    private List<@Nullable Object> row() {
        return Arrays.asList(path, line, column, cause, text, Instant.ofEpochMilli(loadedMillis));
    }
}
