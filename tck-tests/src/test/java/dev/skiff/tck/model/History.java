package dev.skiff.tck.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.interop.Iceberg;
import dev.skiff.tck.model.TableKind.Buckets;
import dev.skiff.tck.model.TableKind.Engine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.ReadBuilder;

/** One seeded series of changes to a table, each made to the model too, and checked against it and against Paimon. */
final class History {
    static final int PARTITIONS = 3;
    static final int VALUES = 20;

    /** What a rescale reports, and the notes on pending rows. */
    private static final String EXPECTED_WARNINGS =
            "Rescaled .*|The option 'bucket' is still .*|.* wait for their buckets.*";

    private final Random random;
    private final TableKind kind;
    private final DirectSession skiff;
    private final Paimon paimon;
    private final Path folder;
    private final TableModel model;
    private final boolean takesTurns;
    private final List<String> log = new ArrayList<>();
    /** The columns in the table's order, from their first name to their present one. */
    private final Map<String, String> columns = new LinkedHashMap<>();
    /** Oldest first. */
    private final List<Tagged> tags = new ArrayList<>();

    private boolean widened;

    private record Tagged(String name, List<Map<String, Object>> rows, long snapshot) {}

    History(int seed, Random random, DirectSession skiff, Paimon paimon, Path folder) {
        this.folder = folder;
        this.random = random;
        this.kind = TableKind.of(seed, random);
        this.skiff = skiff;
        this.paimon = paimon;
        this.model = new TableModel(kind);
        this.takesTurns = kind.paimonCanWrite() && random.nextInt(3) == 0;
        List.of("p", "k", "n", "s").forEach(column -> columns.put(column, column));
    }

    /** The statements so far, for the message of a failure. */
    String script() {
        return String.join(";\n", log);
    }

    void play(int steps) throws Exception {
        run(kind.createStatement());
        insert("INTO t", randomRows(25));
        for (int step = 0; step < steps; step++) {
            step(step);
            check();
        }
        List<String> stable = List.of("p", "k", "n");
        for (Tagged tag : tags) {
            assertThat(skiff.query("SELECT p, k, n FROM t VERSION AS OF '" + tag.name + "'"))
                    .as(tag.name)
                    .isEqualTo(TableModel.text(tag.rows, stable));
        }
        assertThat(skiff.warnings())
                .allMatch(warning -> warning.startsWith("sys.") || warning.matches(EXPECTED_WARNINGS));
    }

    private void step(int step) throws Exception {
        switch (random.nextInt(kind.buckets() == Buckets.POSTPONED ? 22 : 17)) {
            case 16 -> rescale();
            case 17, 18, 19, 20, 21 -> insertPending();
            case 0, 1 -> update();
            case 2, 3 -> delete();
            case 4 -> overwrite();
            case 5 -> alter(step);
            case 6 -> {
                run("CALL sys.compact('default.t')");
                checkIceberg();
            }
            case 7 -> run("CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 1)");
            case 8, 9 -> tagOrRollBack(step);
            case 10, 12 -> transaction();
            case 11 -> run("ANALYZE t");
            default -> {
                if (takesTurns && random.nextBoolean()) {
                    insertWithPaimon(randomRows(6));
                } else {
                    insert("INTO t", randomRows(1 + random.nextInt(8)));
                }
            }
        }
    }

    private void insert(String target, List<Map<String, Object>> rows) {
        run("INSERT " + target + " VALUES " + values(rows));
        rows.forEach(model::insert);
    }

    /** Rows wait, show only to a query that merges them, and are then placed by a compaction or before a DELETE. */
    private void insertPending() throws Exception {
        List<Map<String, Object>> rows = new ArrayList<>();
        for (int commit = random.nextInt(3); commit >= 0; commit--) {
            List<Map<String, Object>> some = randomRows(1 + random.nextInt(8));
            run("INSERT INTO t /*+ OPTIONS('postpone.batch-write-fixed-bucket' = 'false') */ VALUES " + values(some));
            rows.addAll(some);
        }
        check();
        rows.forEach(model::insert);
        String merging = "t /*+ OPTIONS('postpone.merge-on-read' = 'true') */";
        List<String> merged = skiff.query(select(columns.keySet()) + " FROM " + merging);
        Condition where = Condition.random(random);
        List<String> matching = skiff.query("SELECT k, n FROM " + merging + " WHERE " + where.sql());
        if (kind.engine() == Engine.DEDUPLICATE && random.nextBoolean()) {
            delete();
        } else {
            run("CALL sys.compact('default.t')");
            assertThat(skiff.query(select(columns.keySet()) + " FROM t")).isEqualTo(merged);
            assertThat(skiff.query("SELECT k, n FROM t WHERE " + where.sql())).isEqualTo(matching);
        }
    }

    private void rescale() {
        // A rollback would bring back the old number, which a table with fixed buckets then refuses to write.
        boolean fixed = kind.buckets() == Buckets.FIXED && tags.isEmpty();
        if ((fixed || kind.buckets() == Buckets.POSTPONED) && !model.rows().isEmpty()) {
            int buckets = 1 + random.nextInt(4);
            run("CALL sys.rescale('default.t', " + buckets + ")");
            if (fixed) {
                run("ALTER TABLE t SET ('bucket' = '" + buckets + "')");
            }
        }
    }

    private void insertWithPaimon(List<Map<String, Object>> rows) throws Exception {
        log.add("/* by Paimon */ INSERT INTO t VALUES " + values(rows));
        List<GenericRow> converted = new ArrayList<>();
        for (Map<String, Object> row : rows) {
            converted.add(GenericRow.of(columns.keySet().stream()
                    .map(column -> toPaimon(column, row.get(column)))
                    .toArray()));
            model.insert(row);
        }
        paimon.write(paimon.table("t"), converted);
    }

    private void update() {
        Condition where = Condition.random(random);
        boolean moves = random.nextBoolean()
                && (kind.engine() == Engine.APPEND
                        || (kind.engine() == Engine.DEDUPLICATE && kind.buckets() == Buckets.CROSS_PARTITION));
        String sql = "UPDATE t SET " + (moves ? "p = MOD(p + 1, " + PARTITIONS + ")" : "n = n + 1") + " WHERE "
                + where.sql();
        if (change(sql, where, kind.engine() == Engine.AGGREGATION || kind.engine() == Engine.FIRST_ROW)) {
            model.update(
                    where::holds,
                    row -> moves
                            ? TableModel.with(row, "p", ((int) row.get("p") + 1) % PARTITIONS)
                            : TableModel.with(
                                    row, "n", row.containsKey("n") ? (Object) ((int) row.get("n") + 1) : null));
        }
    }

    private void delete() {
        Condition where = Condition.random(random);
        if (change("DELETE FROM t WHERE " + where.sql(), where, kind.engine() == Engine.FIRST_ROW)) {
            model.delete(where::holds);
            assertThat(skiff.query("SELECT k FROM t WHERE " + where.sql())).isEmpty();
        }
    }

    /** Runs an UPDATE or DELETE, which must count exactly, or be refused by an engine that cannot do it. */
    private boolean change(String sql, Condition where, boolean refused) {
        long matches = model.rows().stream().filter(where::holds).count();
        if (!refused) {
            assertThat(run(sql)).as("the count").isEqualTo(matches);
        } else if (matches > 0) {
            assertThatThrownBy(() -> run(sql))
                    .isInstanceOf(SkiffException.class)
                    .hasMessageContaining("merge-engine");
        }
        return !refused;
    }

    private void overwrite() {
        List<Map<String, Object>> rows = randomRows(1 + random.nextInt(4));
        boolean whole = !kind.isPartitioned() || kind.buckets() == Buckets.CROSS_PARTITION || random.nextInt(4) == 0;
        model.clear(old -> whole || rows.stream().anyMatch(row -> row.get("p").equals(old.get("p"))));
        insert("OVERWRITE t /*+ OPTIONS('dynamic-partition-overwrite' = '" + !whole + "') */", rows);
    }

    private void alter(int step) {
        List<String> texts = List.copyOf(columns.keySet()).subList(3, columns.size());
        String chosen = texts.isEmpty() ? null : texts.get(random.nextInt(texts.size()));
        int choice = random.nextInt(4);
        if (choice == 0 && kind.engine() != Engine.SEQUENCED && !kind.clustersKeys()) {
            run("ALTER TABLE t MODIFY n BIGINT");
            widened = true;
        } else if (choice == 1 && chosen != null && carrier(chosen) != Carrier.BLOB) {
            run("ALTER TABLE t RENAME " + columns.get(chosen) + " TO renamed" + step);
            columns.put(chosen, "renamed" + step);
        } else if (choice == 2 && chosen != null) {
            run("ALTER TABLE t DROP " + columns.remove(chosen));
        } else {
            // A name that comes again is a new column.
            String name = columns.containsValue("s") ? "added" + step : "s";
            run("ALTER TABLE t ADD " + name + " STRING");
            columns.put("added" + step, name);
        }
    }

    private void tagOrRollBack(int step) {
        if (tags.isEmpty() || random.nextInt(3) == 0) {
            run("CALL sys.create_tag('default.t', 'tag" + step + "')");
            long snapshot = Long.parseLong(
                    skiff.query("SELECT MAX(snapshot_id) FROM t$snapshots").get(0));
            tags.add(new Tagged("tag" + step, model.rows(), snapshot));
            run("CALL sys." + (random.nextBoolean() ? "maintain" : "compact_manifest") + "('default.t')");
        } else if (random.nextBoolean()) {
            Tagged target = tags.get(random.nextInt(tags.size()));
            run("CALL sys.rollback_to_as_latest('default.t', '" + target.name + "')");
            model.reset(target.rows);
        } else {
            Tagged target = tags.get(random.nextInt(tags.size()));
            run("CALL sys.rollback_to(`table` => 'default.t', tag => '" + target.name + "')");
            tags.removeIf(tag -> tag.snapshot > target.snapshot);
            model.reset(target.rows);
        }
    }

    private void transaction() {
        List<Map<String, Object>> before = model.rows();
        run(random.nextBoolean() ? "BEGIN" : "BEGIN ISOLATION LEVEL READ COMMITTED");
        insert("INTO t", randomRows(4));
        List<List<Map<String, Object>>> savepoints = new ArrayList<>();
        for (int round = 0; round < 3; round++) {
            run("SAVEPOINT s" + savepoints.size());
            savepoints.add(model.rows());
            changeInTransaction();
            if (random.nextBoolean()) {
                int back = random.nextInt(savepoints.size());
                run("ROLLBACK TO SAVEPOINT s" + back);
                model.reset(savepoints.get(back));
                savepoints.subList(back + 1, savepoints.size()).clear();
            }
        }
        insert("INTO t", randomRows(2));
        if (random.nextInt(4) == 0) {
            run("ROLLBACK");
            model.reset(before);
        } else {
            run("COMMIT");
        }
    }

    private void changeInTransaction() {
        boolean replacesRows = kind.engine() == Engine.APPEND || kind.engine() == Engine.DEDUPLICATE;
        if (replacesRows && random.nextBoolean()) {
            update();
            delete();
        } else if (kind.engine() == Engine.DEDUPLICATE || kind.engine() == Engine.FIRST_ROW) {
            insertIfNew(randomRow());
        } else {
            insert("INTO t", randomRows(3));
        }
    }

    private void insertIfNew(Map<String, Object> row) {
        String insert = "INSERT INTO t VALUES " + values(List.of(row)) + " ON CONFLICT DO ";
        boolean isNew = !model.hasKeyOf(row);
        if (random.nextBoolean()) {
            assertThat(run(insert + "NOTHING")).as("the count").isEqualTo(isNew ? 1 : 0);
        } else if (isNew) {
            run(insert + "FAIL");
        } else {
            assertThatThrownBy(() -> run(insert + "FAIL")).hasMessageContaining("duplicate");
        }
        if (isNew) {
            model.insert(row);
        }
    }

    private void check() throws Exception {
        Table table = paimon.table("t");
        List<String> order = List.copyOf(columns.keySet());
        List<Map<String, Object>> judged = read(table.newReadBuilder(), table);
        model.settle(judged);
        List<String> expected = TableModel.text(model.rows(), order);
        assertThat(TableModel.text(judged, order)).as("Paimon's rows").isEqualTo(expected);
        assertThat(skiff.query(select(order) + " FROM t")).as("Skiff's rows").isEqualTo(expected);
        if (kind.engine() == Engine.APPEND) {
            checkIceberg();
        }

        Condition where = Condition.random(random);
        List<Map<String, Object>> matching =
                model.rows().stream().filter(where::holds).toList();
        List<String> some = order.stream()
                .filter(column -> column.equals("k") || random.nextBoolean())
                .toList();
        String query = select(some) + " FROM t WHERE " + where.sql();
        assertThat(skiff.query(query)).as(query).isEqualTo(TableModel.text(matching, some));
        List<Map<String, Object>> pruned =
                read(table.newReadBuilder().withFilter(where.inPaimon().apply(table.rowType())), table);
        assertThat(TableModel.text(pruned.stream().filter(where::holds).toList(), order))
                .as("Paimon's rows where " + where.sql())
                .isEqualTo(TableModel.text(matching, order));
    }

    /** Iceberg's readers cannot merge, so they see all of a primary-key table only after a full compaction. */
    private void checkIceberg() {
        if (kind.isPublishedToIceberg()) {
            assertThat(Iceberg.open(folder).rows()).as("Iceberg's rows").isEqualTo(skiff.query("SELECT * FROM t"));
        }
    }

    private Carrier carrier(String column) {
        return column.equals("s") ? kind.carrier() : Carrier.STRING;
    }

    private String select(Collection<String> wanted) {
        return wanted.stream()
                .map(column -> carrier(column).select(columns.get(column)))
                .collect(Collectors.joining(", ", "SELECT ", ""));
    }

    private List<Map<String, Object>> read(ReadBuilder read, Table table) throws Exception {
        List<String> order = List.copyOf(columns.keySet());
        List<Map<String, Object>> rows = new ArrayList<>();
        read.newRead().createReader(read.newScan().plan()).forEachRemaining(stored -> {
            Map<String, Object> row = new HashMap<>();
            for (int i = 0; i < order.size(); i++) {
                Object value = InternalRow.createFieldGetter(table.rowType().getTypeAt(i), i)
                        .getFieldOrNull(stored);
                if (value != null) {
                    row.put(
                            order.get(i),
                            value instanceof Number number
                                    ? number.intValue()
                                    : carrier(order.get(i)).fromPaimon(stored, i));
                }
            }
            rows.add(row);
        });
        return rows;
    }

    private List<Map<String, Object>> randomRows(int count) {
        return IntStream.range(0, count).mapToObj(i -> randomRow()).toList();
    }

    private Map<String, Object> randomRow() {
        Map<String, Object> row = new HashMap<>(Map.of("p", random.nextInt(PARTITIONS), "k", random.nextInt(VALUES)));
        for (String column : List.copyOf(columns.keySet()).subList(2, columns.size())) {
            if (random.nextInt(5) > 0) {
                row.put(column, column.equals("n") ? random.nextInt(VALUES) : "v" + random.nextInt(100));
            }
        }
        return row;
    }

    private String values(List<Map<String, Object>> rows) {
        return rows.stream()
                .map(row -> columns.keySet().stream()
                        .map(column -> row.get(column) instanceof String text
                                ? carrier(column).literal(text)
                                : String.valueOf(row.get(column)))
                        .collect(Collectors.joining(", ", "(", ")")))
                .collect(Collectors.joining(", "));
    }

    private Object toPaimon(String column, Object value) {
        if (value instanceof String text) {
            return carrier(column).toPaimon(text);
        }
        return value != null && widened && column.equals("n") ? (Object) (long) (int) value : value;
    }

    private long run(String sql) {
        log.add(sql);
        return skiff.execute(sql);
    }
}
