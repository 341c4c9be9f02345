package dev.skiff.tck;

import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.data.variant.Variant;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.MultisetType;
import org.apache.paimon.types.RowType;
import org.apache.paimon.types.VectorType;

/** Paimon's own library on a warehouse: the judge of what Skiff wrote, and the author of what Skiff must read. */
public record Paimon(Catalog catalog, Path warehouse) implements AutoCloseable {
    public static Paimon open(Path warehouse) {
        Options options = new Options(Map.of("warehouse", "file:" + warehouse, "cache-enabled", "false"));
        return new Paimon(CatalogFactory.createCatalog(CatalogContext.create(options)), warehouse);
    }

    /** A table of the database {@code default}. */
    public Table table(String name) throws Exception {
        return catalog.getTable(Identifier.create("default", name));
    }

    public Table create(String name, Schema.Builder schema) throws Exception {
        catalog.createDatabase("default", true);
        catalog.createTable(Identifier.create("default", name), schema.build(), false);
        return table(name);
    }

    /** Writes the rows as one batch commit. */
    public void write(Table table, Iterable<? extends InternalRow> rows) throws Exception {
        BatchWriteBuilder builder = table.newBatchWriteBuilder();
        try (IOManager scratch = IOManager.create(System.getProperty("java.io.tmpdir"));
                BatchTableWrite write = builder.newWrite();
                BatchTableCommit commit = builder.newCommit()) {
            write.withIOManager(scratch);
            for (InternalRow row : rows) {
                write.write(row);
            }
            commit.commit(write.prepareCommit());
        }
    }

    /** The rows of a table of the database {@code default}, sorted, in the form of {@link RowText}. */
    public List<String> rows(String table) throws Exception {
        return rows(table(table));
    }

    public static List<String> rows(Table table) throws Exception {
        ReadBuilder read = table.newReadBuilder();
        List<String> rows = new ArrayList<>();
        read.newRead()
                .createReader(read.newScan().plan())
                .forEachRemaining(row -> rows.add(text(row, table.rowType())));
        return rows.stream().sorted().toList();
    }

    public static String text(InternalRow row, RowType type) {
        return RowText.of(fields(row, type));
    }

    @Override
    public void close() throws Exception {
        catalog.close();
    }

    private static List<Object> fields(InternalRow row, RowType type) {
        return IntStream.range(0, type.getFieldCount())
                .mapToObj(i -> plain(
                        InternalRow.createFieldGetter(type.getTypeAt(i), i).getFieldOrNull(row), type.getTypeAt(i)))
                .toList();
    }

    private static List<Object> elements(InternalArray array, DataType type) {
        InternalArray.ElementGetter getter = InternalArray.createElementGetter(type);
        return IntStream.range(0, array.size())
                .mapToObj(i -> plain(getter.getElementOrNull(array, i), type))
                .toList();
    }

    private static Map<Object, Object> pairs(InternalMap map, DataType keyType, DataType valueType) {
        List<Object> keys = elements(map.keyArray(), keyType);
        List<Object> values = elements(map.valueArray(), valueType);
        Map<Object, Object> pairs = new HashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            pairs.put(keys.get(i), values.get(i));
        }
        return pairs;
    }

    private static Object plain(Object value, DataType type) {
        if (value == null) {
            return null;
        }
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR -> value.toString();
            case DECIMAL -> ((Decimal) value).toBigDecimal();
            case DATE -> LocalDate.ofEpochDay((int) value);
            case TIME_WITHOUT_TIME_ZONE -> LocalTime.ofNanoOfDay(1_000_000L * (int) value);
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> ((Timestamp) value).toLocalDateTime();
            case ARRAY -> elements((InternalArray) value, ((ArrayType) type).getElementType());
            case VECTOR -> elements((InternalArray) value, ((VectorType) type).getElementType());
            case VARIANT -> ((Variant) value).toJson();
            case MAP -> pairs((InternalMap) value, ((MapType) type).getKeyType(), ((MapType) type).getValueType());
            case MULTISET -> pairs((InternalMap) value, ((MultisetType) type).getElementType(), DataTypes.INT());
            case ROW -> new RowText.Fields(fields((InternalRow) value, (RowType) type));
            default -> value;
        };
    }
}
