package dev.skiff.tck.benchmark;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.table.Table;

/** Upserts in random key order into a new table, beside Paimon's Java writer, which does not sync. */
final class Writes {
    private static final int ROWS_PER_BATCH = 10_000;

    private Writes() {}

    static void bulk() throws Exception {
        race(2_000_000, 2_000_000).print("write", "Paimon");
    }

    static void commits() throws Exception {
        race(200, 1).print("commit", "Paimon");
    }

    private static Race race(int count, int perCommit) throws Exception {
        List<GenericRow> rows = new SplittableRandom(3)
                .longs(count, 0, Datasets.KEYS)
                .mapToObj(id -> Datasets.order(id, 0, false))
                .toList();
        List<Object[]> objects = rows.stream()
                .map(row -> new Object[] {
                    row.getLong(0),
                    row.getLong(1),
                    row.getDecimal(2, 10, 2).toBigDecimal(),
                    row.getString(3).toString(),
                    row.getString(4).toString(),
                    row.getTimestamp(5, 3).toLocalDateTime()
                })
                .toList();
        return Race.of(
                () -> {
                    try (Paimon paimon = Paimon.open(Datasets.scratch("written-by-skiff"))) {
                        Table table = paimon.create("orders", Datasets.orders(false));
                        insert(paimon.warehouse(), objects, perCommit);
                        return table;
                    }
                },
                () -> {
                    try (Paimon paimon = Paimon.open(Datasets.scratch("written-by-paimon"))) {
                        Table table = paimon.create("orders", Datasets.orders(false));
                        for (int from = 0; from < count; from += perCommit) {
                            paimon.write(table, rows.subList(from, from + perCommit));
                        }
                        return table;
                    }
                },
                (ours, theirs) -> checksum(ours) == checksum(theirs));
    }

    private static void insert(Path warehouse, List<Object[]> rows, int perCommit) throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse);
                PreparedStatement insert =
                        skiff.connection().prepareStatement("INSERT INTO orders VALUES (?, ?, ?, ?, ?, ?)")) {
            skiff.connection().setAutoCommit(false);
            for (int done = 1; done <= rows.size(); done++) {
                Object[] row = rows.get(done - 1);
                for (int i = 0; i < row.length; i++) {
                    insert.setObject(i + 1, row[i]);
                }
                insert.addBatch();
                if (done % ROWS_PER_BATCH == 0 || done % perCommit == 0) {
                    insert.executeBatch();
                }
                if (done % perCommit == 0) {
                    skiff.connection().commit();
                }
            }
        }
    }

    private static long checksum(Table table) {
        return Reads.sum(
                table.newReadBuilder(), row -> Paimon.text(row, table.rowType()).hashCode());
    }
}
