package dev.skiff.storage.format.text;

import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a record is spelt on a line. Rows are lists of {@link dev.skiff.storage.type.Scalars}. */
sealed interface Dialect permits CsvDialect, JsonDialect {
    String extension();

    String lineDelimiter();

    /** Whether a file's first line is not a record. */
    boolean hasHeader();

    /** Refuses a column that Paimon cannot store in this format. */
    void checkColumn(Field column);

    String print(RowType columns, List<@Nullable Object> row);

    /** Gives the values of the wanted columns in a line of a file with the stored ones. */
    Function<String, List<@Nullable Object>> parser(RowType stored, RowType wanted);
}
