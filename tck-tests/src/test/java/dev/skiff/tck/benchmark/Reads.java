package dev.skiff.tck.benchmark;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.query.LocalTableQuery;
import org.apache.paimon.table.sink.RowKeyExtractor;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.RowType;

/** Reads beside Paimon's Java reader, which gets its splits in parallel. */
final class Reads {
    private static final String PEER = "Paimon";
    private static final int LOOKUPS = 200;
    private static final int HOT_LOOKUPS = 20_000;
    private static final int LOOKUPS_ON_OTHER_SHAPES = 40;

    private Reads() {}

    /** Six columns of 6M rows, each value fetched as a Java object. */
    static void scan() throws Exception {
        try (Paimon paimon = Paimon.open(Datasets.tpch());
                Skiff skiff = Skiff.open(paimon.warehouse())) {
            ReadBuilder read = paimon.table("lineitem").newReadBuilder().withProjection(new int[] {0, 1, 3, 5, 14, 15});
            Race.of(() -> scanLineItems(skiff), () -> sum(read, Reads::digestLineItem), Long::equals)
                    .print("scan", PEER);
        }
    }

    /** An aggregate over five overlapping runs: of three columns, or of all the numbers and strings of wide rows. */
    static void merge(Orders shape) throws Exception {
        try (Paimon paimon = Paimon.open(shape.upserted());
                Skiff skiff = Skiff.open(paimon.warehouse())) {
            Table table = paimon.table(Orders.TABLE);
            int[] columns = IntStream.concat(
                            IntStream.of(1, 2, 3),
                            IntStream.range(
                                    6,
                                    shape == Orders.WIDE_ROWS ? table.rowType().getFieldCount() : 6))
                    .toArray();
            RowType type = table.rowType().project(columns);
            String sql = type.getFields().stream()
                    .map(field -> switch (field.type().getTypeRoot()) {
                        case VARCHAR -> "SUM(CHAR_LENGTH(" + field.name() + "))";
                        case DECIMAL -> "SUM(" + field.name() + ") * 100";
                        default -> "SUM(" + field.name() + ")";
                    })
                    .collect(Collectors.joining(" + ", "SELECT ", " FROM orders"));
            DataTypeRoot[] roots = type.getFields().stream()
                    .map(field -> field.type().getTypeRoot())
                    .toArray(DataTypeRoot[]::new);
            ReadBuilder read = table.newReadBuilder().withProjection(columns);
            Race.of(
                            () -> Long.valueOf(skiff.query(sql).get(0)),
                            () -> sum(read, row -> digest(row, roots)),
                            Long::equals)
                    .print(shape.label("merge"), PEER);
        }
    }

    /** Whole rows by primary key, other keys in each run. */
    static void lookup(Orders shape) throws Exception {
        SplittableRandom ourKeys = new SplittableRandom(7);
        SplittableRandom theirKeys = new SplittableRandom(7);
        try (Paimon paimon = Paimon.open(shape.upserted());
                Skiff skiff = Skiff.open(paimon.warehouse())) {
            Table table = paimon.table(Orders.TABLE);
            List<Integer> key = table.primaryKeys().stream()
                    .map(table.rowType()::getFieldIndex)
                    .toList();
            try (PreparedStatement select = skiff.connection()
                    .prepareStatement(
                            "SELECT * FROM orders WHERE " + String.join(" = ? AND ", table.primaryKeys()) + " = ?")) {
                Race.of(
                                () -> sample(shape, ourKeys)
                                        .mapToLong(row -> find(select, key, row))
                                        .sum(),
                                () -> sample(shape, theirKeys)
                                        .mapToLong(row -> find(table, key, row))
                                        .sum(),
                                Long::equals)
                        .print(shape.label("lookup"), PEER);
            }
        }
    }

    /** Many more of them, beside the cache of Flink's lookup join. The run that warms up fills both caches. */
    static void hotLookup() throws Exception {
        Orders shape = Orders.PLAIN;
        SplittableRandom ourKeys = new SplittableRandom(7);
        SplittableRandom theirKeys = new SplittableRandom(7);
        try (Paimon paimon = Paimon.open(shape.upserted());
                Skiff skiff = Skiff.open(paimon.warehouse());
                PreparedStatement select =
                        skiff.connection().prepareStatement("SELECT * FROM orders WHERE order_id = ?");
                IOManager files =
                        IOManager.create(Datasets.scratch("lookup-cache").toString());
                LocalTableQuery cache = ((FileStoreTable) paimon.table(Orders.TABLE))
                        .newLocalTableQuery()
                        .withIOManager(files)) {
            FileStoreTable table = (FileStoreTable) paimon.table(Orders.TABLE);
            for (Split split : table.newReadBuilder().newScan().plan().splits()) {
                DataSplit data = (DataSplit) split;
                cache.refreshFiles(data.partition(), data.bucket(), List.of(), data.dataFiles());
            }
            RowKeyExtractor buckets = table.createRowKeyExtractor();
            Race.of(
                            () -> ourKeys.longs(HOT_LOOKUPS, 0, shape.keys())
                                    .map(key -> find(select, List.of(0), GenericRow.of(key)))
                                    .sum(),
                            () -> {
                                long total = 0;
                                for (long key : theirKeys
                                        .longs(HOT_LOOKUPS, 0, shape.keys())
                                        .toArray()) {
                                    buckets.setRecord(GenericRow.of(key, null, null, null, null, null));
                                    InternalRow row =
                                            cache.lookup(BinaryRow.EMPTY_ROW, buckets.bucket(), GenericRow.of(key));
                                    total += row.getLong(1)
                                            + row.getString(4).toString().length();
                                }
                                return total;
                            },
                            Long::equals)
                    .print("hot-lookup", "Flink's cache");
        }
    }

    static long sum(ReadBuilder read, ToLongFunction<InternalRow> number) {
        return read.newScan().plan().splits().parallelStream()
                .mapToLong(split -> {
                    long[] total = {0};
                    try {
                        read.newRead()
                                .executeFilter()
                                .createReader(split)
                                .forEachRemaining(row -> total[0] += number.applyAsLong(row));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                    return total[0];
                })
                .sum();
    }

    private static long scanLineItems(Skiff skiff) throws SQLException {
        long total = 0;
        try (ResultSet row = skiff.connection()
                .createStatement()
                .executeQuery(
                        "SELECT l_orderkey, l_partkey, l_linenumber, l_extendedprice, l_shipmode, l_comment FROM lineitem")) {
            while (row.next()) {
                total += row.getLong(1) + row.getLong(2) + row.getInt(3);
                total += row.getBigDecimal(4).signum();
                total += row.getString(5).length() + row.getString(6).length();
            }
        }
        return total;
    }

    private static long digestLineItem(InternalRow row) {
        long total = row.getLong(0) + row.getLong(1) + row.getInt(2);
        total += row.getDecimal(3, 15, 2).toBigDecimal().signum();
        return total
                + row.getString(4).toString().length()
                + row.getString(5).toString().length();
    }

    private static long digest(InternalRow row, DataTypeRoot[] types) {
        long total = 0;
        for (int i = 0; i < types.length; i++) {
            total += switch (types[i]) {
                case VARCHAR -> row.getString(i).numChars();
                case DECIMAL -> row.getDecimal(i, 10, 2).toUnscaledLong();
                default -> row.getLong(i);
            };
        }
        return total;
    }

    private static Stream<GenericRow> sample(Orders shape, SplittableRandom random) {
        return random.longs(shape == Orders.PLAIN ? LOOKUPS : LOOKUPS_ON_OTHER_SHAPES, 0, shape.keys())
                .mapToObj(id -> shape.row(id, 0));
    }

    private static long find(PreparedStatement select, List<Integer> key, GenericRow wanted) {
        try {
            for (int i = 0; i < key.size(); i++) {
                select.setObject(i + 1, Orders.toJdbc(wanted.getField(key.get(i))));
            }
            try (ResultSet row = select.executeQuery()) {
                return row.next() ? row.getLong(2) + row.getString(5).length() : 0;
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static long find(Table table, List<Integer> key, GenericRow wanted) {
        PredicateBuilder conditions = new PredicateBuilder(table.rowType());
        return sum(
                table.newReadBuilder()
                        .withFilter(key.stream()
                                .map(column -> conditions.equal(column, wanted.getField(column)))
                                .toList()),
                row -> row.getLong(1) + row.getString(4).numChars());
    }
}
