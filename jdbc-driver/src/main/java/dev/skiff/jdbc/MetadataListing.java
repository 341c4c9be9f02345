package dev.skiff.jdbc;

import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A small result that the driver makes itself, such as a list of tables. */
final class MetadataListing {
    private final List<ResultColumn> columns;
    private final List<List<@Nullable Object>> rows = new ArrayList<>();

    /** The header is names between spaces. A column is text unless its name is followed by a colon and a type, as in {@code N:INT}. */
    MetadataListing(String header) {
        columns = Stream.of(header.split(" ", -1))
                .filter(column -> !column.isEmpty())
                .map(MetadataListing::column)
                .toList();
    }

    /** Adds a row of scalars. Columns past the last value are NULL. */
    MetadataListing add(@Nullable Object... values) {
        rows.add(Arrays.asList(Arrays.copyOf(values, columns.size())));
        return this;
    }

    ResultSet toResultSet(SkiffConnection connection) throws SQLException {
        return SkiffResultSet.of(
                connection,
                columns,
                Batch.ofRows(columns.stream().map(ResultColumn::type).toList(), rows));
    }

    private static ResultColumn column(String declaration) {
        String[] parts = declaration.split(":", -1);
        DataType type = parts.length == 1 ? StringType.STRING : SimpleType.valueOf(parts[1]);
        return new ResultColumn(parts[0], type, true, null);
    }
}
