package dev.skiff.tck.benchmark;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.ReadBuilder;

/** Reads beside Paimon's Java reader, which gets its splits in parallel. */
final class Reads {
    private static final String PEER = "Paimon";
    private static final int LOOKUPS = 200;
    private static final Map<String, String> UNCOMPACTED = Map.of("write-only", "true");

    private Reads() {}

    /** Six columns of 6M rows, each value fetched as a Java object. */
    static void scan() throws Exception {
        try (Paimon paimon = Paimon.open(Datasets.tpch());
                Skiff skiff = Skiff.open(paimon.warehouse())) {
            ReadBuilder read = paimon.table("lineitem").newReadBuilder().withProjection(new int[] {0, 1, 3, 5, 14, 15});
            Race.of(
                            () -> {
                                long total = 0;
                                try (ResultSet row = skiff.connection()
                                        .createStatement()
                                        .executeQuery(
                                                "SELECT l_orderkey, l_partkey, l_linenumber, l_extendedprice, l_shipmode, l_comment FROM lineitem")) {
                                    while (row.next()) {
                                        total += row.getLong(1)
                                                + row.getLong(2)
                                                + row.getInt(3)
                                                + row.getBigDecimal(4).signum()
                                                + row.getString(5).length()
                                                + row.getString(6).length();
                                    }
                                }
                                return total;
                            },
                            () -> sum(
                                    read,
                                    row -> row.getLong(0)
                                            + row.getLong(1)
                                            + row.getInt(2)
                                            + row.getDecimal(3, 15, 2)
                                                    .toBigDecimal()
                                                    .signum()
                                            + row.getString(4).toString().length()
                                            + row.getString(5).toString().length()),
                            Long::equals)
                    .print("scan", PEER);
        }
    }

    /** An aggregate over 10M records that merge to 5M rows. */
    static void merge() throws Exception {
        merge("merge", Datasets.upserts("upserts", UNCOMPACTED, false));
    }

    /** The same work with other keys and in the other ways that a table can merge. */
    static void mergeShapes() throws Exception {
        merge("merge, string key", Datasets.upserts("string-key", UNCOMPACTED, true));
        merge(
                "merge, partial-update",
                Datasets.upserts(
                        "partial-update", Map.of("write-only", "true", "merge-engine", "partial-update"), false));
        merge(
                "merge, deletion vectors",
                Datasets.upserts("deletion-vectors", Map.of("deletion-vectors.enabled", "true"), false));
    }

    /** Whole rows by primary key, other keys in each run. */
    static void lookup() throws Exception {
        SplittableRandom ourKeys = new SplittableRandom(7);
        SplittableRandom theirKeys = new SplittableRandom(7);
        try (Paimon paimon = Paimon.open(Datasets.upserts("upserts", UNCOMPACTED, false));
                Skiff skiff = Skiff.open(paimon.warehouse());
                PreparedStatement select =
                        skiff.connection().prepareStatement("SELECT * FROM orders WHERE order_id = ?")) {
            Table table = paimon.table("orders");
            Race.of(
                            () -> {
                                long total = 0;
                                for (long key :
                                        ourKeys.longs(LOOKUPS, 0, Datasets.KEYS).toArray()) {
                                    select.setLong(1, key);
                                    try (ResultSet row = select.executeQuery()) {
                                        total += row.next()
                                                ? row.getLong(2)
                                                        + row.getString(5).length()
                                                : 0;
                                    }
                                }
                                return total;
                            },
                            () -> theirKeys
                                    .longs(LOOKUPS, 0, Datasets.KEYS)
                                    .map(key -> sum(
                                            table.newReadBuilder()
                                                    .withFilter(new PredicateBuilder(table.rowType()).equal(0, key)),
                                            row -> row.getLong(1)
                                                    + row.getString(4).numChars()))
                                    .sum(),
                            Long::equals)
                    .print("lookup", PEER);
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

    private static void merge(String name, Path warehouse) throws Exception {
        try (Paimon paimon = Paimon.open(warehouse);
                Skiff skiff = Skiff.open(warehouse)) {
            ReadBuilder read = paimon.table("orders").newReadBuilder().withProjection(new int[] {1, 2, 3});
            Race.of(
                            () -> Long.valueOf(skiff.query(
                                            "SELECT SUM(user_id) + SUM(amount) * 100 + SUM(CHAR_LENGTH(status)) FROM orders")
                                    .get(0)),
                            () -> sum(
                                    read,
                                    row -> row.getLong(0)
                                            + row.getDecimal(1, 10, 2).toUnscaledLong()
                                            + row.getString(2).numChars()),
                            Long::equals)
                    .print(name, PEER);
        }
    }
}
