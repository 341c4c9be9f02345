package dev.skiff.tck.benchmark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.Table;
import org.apache.paimon.types.DataTypes;

/** The shapes of the primary-key table {@code orders}. All start with the same six columns, and have two buckets. */
enum Orders {
    PLAIN(5_000_000, Map.of()),
    STRING_KEY(2_000_000, Map.of()),
    /** The key is a string and then an integer. */
    COMPOSITE_KEY(2_000_000, Map.of()),
    /** A hundred columns. */
    WIDE_ROWS(200_000, Map.of()),
    /** 200 partitions, which makes 2,000 files. */
    SMALL_FILES(1_000_000, Map.of()),
    PARTIAL_UPDATE(2_000_000, Map.of("merge-engine", "partial-update")),
    AGGREGATION(2_000_000, Map.of("merge-engine", "aggregation", "fields.amount.aggregate-function", "sum")),
    DELETION_VECTORS(2_000_000, Map.of("deletion-vectors.enabled", "true"));

    static final String TABLE = "orders";

    private static final List<String> STATUSES = List.of("CREATED", "PAID", "SHIPPED", "DELIVERED", "RETURNED");
    private static final int COMMITS = 5;
    private static final int EXTRA_COLUMNS = 94;
    private static final int REGIONS = 40;
    private static final int DAYS = 200;

    private final int keys;
    private final Map<String, String> options;

    Orders(int keys, Map<String, String> options) {
        this.keys = keys;
        this.options = options;
    }

    static List<Orders> otherShapes() {
        return List.of(values()).subList(1, values().length);
    }

    int keys() {
        return keys;
    }

    /** The name of a workload on this shape. */
    String label(String workload) {
        return this == PLAIN ? workload : workload + ", " + words();
    }

    Schema.Builder schema() {
        Schema.Builder schema = Schema.newBuilder()
                .column("order_id", this == STRING_KEY ? DataTypes.STRING() : DataTypes.BIGINT())
                .column("user_id", DataTypes.BIGINT())
                .column("amount", DataTypes.DECIMAL(10, 2))
                .column("status", DataTypes.STRING())
                .column("address", DataTypes.STRING())
                .column("ts", DataTypes.TIMESTAMP(3))
                .primaryKey("order_id")
                .options(options)
                .option("bucket", "2");
        switch (this) {
            case COMPOSITE_KEY -> schema.column("region", DataTypes.STRING()).primaryKey("region", "order_id");
            case SMALL_FILES ->
                schema.column("dt", DataTypes.INT())
                        .primaryKey("dt", "order_id")
                        .partitionKeys("dt");
            case WIDE_ROWS -> {
                for (int i = 0; i < EXTRA_COLUMNS; i++) {
                    schema.column("extra_" + i, i % 2 == 0 ? DataTypes.BIGINT() : DataTypes.STRING());
                }
            }
            default -> {}
        }
        return schema;
    }

    GenericRow row(long id, int version) {
        SplittableRandom random = new SplittableRandom(id * COMMITS + version);
        List<Object> values = new ArrayList<>(List.of(
                this == STRING_KEY
                        ? BinaryString.fromString("order-" + Long.toHexString(id * 0x9E3779B97F4A7C15L))
                        : id,
                (long) random.nextInt(1_000_000),
                Decimal.fromUnscaledLong(random.nextInt(100_000), 10, 2),
                BinaryString.fromString(STATUSES.get(random.nextInt(STATUSES.size()))),
                BinaryString.fromString(random.nextInt(9999) + " Harbour Road, unit " + random.nextInt(999)),
                Timestamp.fromEpochMillis(1_790_000_000_000L + random.nextInt(1 << 30))));
        switch (this) {
            case COMPOSITE_KEY -> values.add(BinaryString.fromString("region-" + id % REGIONS));
            case SMALL_FILES -> values.add((int) (id % DAYS));
            case WIDE_ROWS -> {
                for (int i = 0; i < EXTRA_COLUMNS; i++) {
                    long number = random.nextInt(10 << (i % 16));
                    values.add(i % 2 == 0 ? (Object) number : BinaryString.fromString("value " + number));
                }
            }
            case PARTIAL_UPDATE -> {
                for (int column = 1; version > 0 && column < values.size(); column++) {
                    values.set(column, random.nextBoolean() ? values.get(column) : null);
                }
            }
            default -> {}
        }
        return GenericRow.of(values.toArray());
    }

    /** A warehouse after one commit of every key and four that each change a quarter, never compacted. */
    Path upserted() throws Exception {
        // Deletion vectors come from compaction.
        String writeOnly = Boolean.toString(this != DELETION_VECTORS);
        return Datasets.kept(this == PLAIN ? "upserts" : words().replace(' ', '-'), paimon -> {
            Table table = paimon.create(TABLE, schema().option("write-only", writeOnly));
            for (int commit = 0; commit < COMMITS; commit++) {
                int version = commit;
                SplittableRandom choice = new SplittableRandom(version);
                paimon.write(
                        table,
                        LongStream.range(0, keys)
                                .filter(id -> version == 0 || choice.nextInt(4) == 0)
                                .<InternalRow>mapToObj(id -> row(id, version))::iterator);
            }
        });
    }

    /** A value of {@link #row} as JDBC takes it. */
    static Object toJdbc(Object value) {
        if (value instanceof Decimal decimal) {
            return decimal.toBigDecimal();
        }
        if (value instanceof Timestamp timestamp) {
            return timestamp.toLocalDateTime();
        }
        return value instanceof BinaryString text ? text.toString() : value;
    }

    private String words() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
