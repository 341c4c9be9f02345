package dev.skiff.tck.benchmark;

import dev.skiff.tck.Paimon;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.Table;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.utils.FileIOUtils;

/** The benchmark's tables. Paimon's own writer makes them once, and they are kept in the temporary folder. */
final class Datasets {
    static final int KEYS = 5_000_000;
    static final Path ROOT = Path.of(System.getProperty("java.io.tmpdir"), "skiff-benchmark");

    private static final List<String> STATUSES = List.of("CREATED", "PAID", "SHIPPED", "DELIVERED", "RETURNED");
    private static final int COMMITS = 5;

    /** Fills a new warehouse. */
    interface Author {
        void write(Paimon paimon) throws Exception;
    }

    private Datasets() {}

    /** The table {@code orders}: one commit of every key, then four that each change a quarter, never compacted. */
    static Path upserts(String name, Map<String, String> options, boolean textKey) throws Exception {
        return kept(name, paimon -> {
            Table table = paimon.create("orders", orders(textKey).options(options));
            for (int commit = 0; commit < COMMITS; commit++) {
                int version = commit;
                SplittableRandom choice = new SplittableRandom(version);
                paimon.write(
                        table,
                        LongStream.range(0, KEYS)
                                .filter(id -> version == 0 || choice.nextInt(4) == 0)
                                .<InternalRow>mapToObj(id -> order(id, version, textKey))::iterator);
            }
        });
    }

    static Schema.Builder orders(boolean textKey) {
        return Schema.newBuilder()
                .column("order_id", textKey ? DataTypes.STRING() : DataTypes.BIGINT())
                .column("user_id", DataTypes.BIGINT())
                .column("amount", DataTypes.DECIMAL(10, 2))
                .column("status", DataTypes.STRING())
                .column("address", DataTypes.STRING())
                .column("ts", DataTypes.TIMESTAMP(3))
                .primaryKey("order_id")
                .option("bucket", "2");
    }

    static GenericRow order(long id, int version, boolean textKey) {
        SplittableRandom random = new SplittableRandom(id * COMMITS + version);
        return GenericRow.of(
                textKey ? BinaryString.fromString("order-" + Long.toHexString(id * 0x9E3779B97F4A7C15L)) : (Object) id,
                (long) random.nextInt(1_000_000),
                Decimal.fromUnscaledLong(random.nextInt(100_000), 10, 2),
                BinaryString.fromString(STATUSES.get(random.nextInt(STATUSES.size()))),
                BinaryString.fromString(random.nextInt(9999) + " Harbour Road, unit " + random.nextInt(999)),
                Timestamp.fromEpochMillis(1_790_000_000_000L + random.nextInt(1 << 30)));
    }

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

    private static Path kept(String name, Author author) throws Exception {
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
