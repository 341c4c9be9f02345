package dev.skiff.tck.benchmark;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.sql.TpcDs;
import io.trino.tpcds.Results;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** TPC-DS at scale factor 1, as append tables. */
final class TpcDsTables {
    private TpcDsTables() {}

    static Suite suite() throws Exception {
        return new Suite("tpcds", Datasets.kept("tpcds", TpcDsTables::write), TpcDs.queries());
    }

    private static void write(Paimon paimon) throws Exception {
        for (Table table : TpcDs.tables()) {
            Column[] columns = table.getColumns();
            Schema.Builder schema = Schema.newBuilder();
            Stream.of(columns).forEach(column -> schema.column(column.getName(), typeOf(column.getType())));
            Stream<InternalRow> rows = TpcDs.rows(Results.constructResults(table, TpcDs.session(table, 1)))
                    .map(texts -> GenericRow.of(IntStream.range(0, columns.length)
                            .mapToObj(i -> valueOf(columns[i].getType(), texts.get(i)))
                            .toArray()));
            paimon.write(paimon.create(table.getName(), schema), rows::iterator);
        }
    }

    private static DataType typeOf(ColumnType type) {
        return switch (type.getBase()) {
            case INTEGER -> DataTypes.INT();
            case IDENTIFIER -> DataTypes.BIGINT();
            case DATE -> DataTypes.DATE();
            case DECIMAL ->
                DataTypes.DECIMAL(
                        type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
            default -> DataTypes.STRING();
        };
    }

    private static @Nullable Object valueOf(ColumnType type, @Nullable String text) {
        if (text == null || text.isEmpty()) {
            return null;
        }
        return switch (type.getBase()) {
            case INTEGER -> (Object) Integer.valueOf(text);
            case IDENTIFIER -> (Object) Long.valueOf(text);
            case DATE -> (Object) (int) LocalDate.parse(text).toEpochDay();
            case DECIMAL ->
                Decimal.fromBigDecimal(
                        new BigDecimal(text),
                        type.getPrecision().orElseThrow(),
                        type.getScale().orElseThrow());
            default -> BinaryString.fromString(text);
        };
    }
}
