package dev.skiff.tck.benchmark;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.table.Table;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.InternalRowUtils;

/** Upserts in random key order into a new table, beside Paimon's Java writer, which does not sync. */
final class Writes {
    private static final int ROWS_PER_BATCH = 10_000;
    private static final String OURS = "written-by-skiff";
    private static final String THEIRS = "written-by-paimon";

    private Writes() {}

    /** One commit, with two rows for every five of the shape's keys. */
    static void bulk(Orders shape) throws Exception {
        int count = shape.keys() / 5 * 2;
        race(shape, count, count).print(shape.label("write"), "Paimon");
        System.out.printf(
                Locale.ROOT, "    files are %.2fx the size of Paimon's%n", (double) bytes(OURS) / bytes(THEIRS));
    }

    static void commits() throws Exception {
        race(Orders.PLAIN, 200, 1).print("commit", "Paimon");
    }

    private static Race race(Orders shape, int count, int perCommit) throws Exception {
        List<GenericRow> rows = new SplittableRandom(3)
                .longs(count, 0, shape.keys())
                .mapToObj(id -> shape.row(id, 0))
                .toList();
        List<Object[]> objects = rows.stream()
                .map(row -> IntStream.range(0, row.getFieldCount())
                        .mapToObj(i -> Orders.toJdbc(row.getField(i)))
                        .toArray())
                .toList();
        return Race.of(
                () -> {
                    try (Paimon paimon = Paimon.open(Datasets.scratch(OURS))) {
                        Table table = paimon.create(Orders.TABLE, shape.schema());
                        insert(paimon.warehouse(), objects, perCommit);
                        return table;
                    }
                },
                () -> {
                    try (Paimon paimon = Paimon.open(Datasets.scratch(THEIRS))) {
                        Table table = paimon.create(Orders.TABLE, shape.schema());
                        for (int from = 0; from < count; from += perCommit) {
                            paimon.write(table, rows.subList(from, from + perCommit));
                        }
                        return table;
                    }
                },
                (ours, theirs) -> checksum(ours) == checksum(theirs));
    }

    private static void insert(Path warehouse, List<Object[]> rows, int perCommit) throws SQLException {
        String parameters = String.join(", ", Collections.nCopies(rows.get(0).length, "?"));
        try (Skiff skiff = Skiff.open(warehouse);
                PreparedStatement insert =
                        skiff.connection().prepareStatement("INSERT INTO orders VALUES (" + parameters + ")")) {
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
        RowType type = table.rowType();
        return Reads.sum(
                table.newReadBuilder(),
                row -> GenericRow.of(IntStream.range(0, type.getFieldCount())
                                .mapToObj(i -> InternalRowUtils.get(row, i, type.getTypeAt(i)))
                                .toArray())
                        .hashCode());
    }

    private static long bytes(String scratch) throws IOException {
        try (Stream<Path> files = Files.walk(Datasets.ROOT.resolve(scratch))) {
            return files.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }
}
