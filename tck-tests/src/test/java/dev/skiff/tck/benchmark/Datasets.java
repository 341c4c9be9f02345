package dev.skiff.tck.benchmark;

import dev.skiff.tck.Paimon;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.StreamSupport;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.utils.FileIOUtils;

/** The benchmark's tables. Paimon's own writer makes them once, and they are kept in the temporary folder. */
final class Datasets {
    static final Path ROOT = Path.of(System.getProperty("java.io.tmpdir"), "skiff-benchmark");

    /** Fills a new warehouse. */
    interface Author {
        void write(Paimon paimon) throws Exception;
    }

    private Datasets() {}

    /** TPC-H at scale factor 1, as append tables. */
    static Path tpch() throws Exception {
        return kept("tpch", paimon -> {
            for (TpchTable<?> table : TpchTable.getTables()) {
                load(paimon, table);
            }
        });
    }

    /** An empty folder, which replaces the last one of that name. */
    static Path scratch(String name) throws IOException {
        Path folder = ROOT.resolve(name);
        FileIOUtils.deleteDirectory(folder.toFile());
        return Files.createDirectories(folder);
    }

    /** The warehouse of this name, which the author fills if no earlier run has. */
    static Path kept(String name, Author author) throws Exception {
        Path complete = ROOT.resolve(name + ".complete");
        if (!Files.exists(complete)) {
            try (Paimon paimon = Paimon.open(scratch(name))) {
                author.write(paimon);
            }
            Files.createFile(complete);
        }
        return ROOT.resolve(name);
    }

    private static <E extends TpchEntity> void load(Paimon paimon, TpchTable<E> source) throws Exception {
        Schema.Builder schema = Schema.newBuilder();
        source.getColumns().forEach(column -> schema.column(column.getColumnName(), typeOf(column)));
        paimon.write(
                paimon.create(source.getTableName(), schema),
                StreamSupport.stream(source.createGenerator(1, 1, 1).spliterator(), false)
                        .<InternalRow>map(entity -> GenericRow.of(source.getColumns().stream()
                                .map(column -> valueOf(column, entity))
                                .toArray()))::iterator);
    }

    private static DataType typeOf(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> DataTypes.BIGINT();
            case INTEGER -> DataTypes.INT();
            case DATE -> DataTypes.DATE();
            case DOUBLE -> DataTypes.DECIMAL(15, 2);
            case VARCHAR -> DataTypes.STRING();
        };
    }

    private static <E extends TpchEntity> Object valueOf(TpchColumn<E> column, E entity) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> (Object) column.getIdentifier(entity);
            case INTEGER -> (Object) column.getInteger(entity);
            case DATE -> (Object) column.getDate(entity);
            case DOUBLE -> Decimal.fromUnscaledLong(Math.round(column.getDouble(entity) * 100), 15, 2);
            case VARCHAR -> BinaryString.fromString(column.getString(entity));
        };
    }
}
