package dev.skiff.tck.benchmark;

import dev.skiff.storage.catalog.files.Warehouse;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.options.Options;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.DataSplit;

/**
 * Plans one-partition queries on a table of 100,000 files, a random partition each time: from a condition to the splits,
 * through each side's library and with its caches on. The last line adds the cost of SQL to Skiff's side alone.
 */
final class Planning {
    private static final int PARTITIONS = 1000;
    private static final int FRESH_PLANS = 5;
    private static final int WARM_PLANS = 200;
    private static final Identifier TABLE = Identifier.create("default", "events");
    private static final Pattern FILES = Pattern.compile("files=(\\d+)/");

    /** Plans a query, and returns the number of files that it would read. */
    private interface Planner {
        int plan(String partition) throws Exception;
    }

    private Planning() {}

    static void measure() throws Exception {
        TaskContext context = TaskContext.standalone();
        for (ManyFiles.Layout layout : ManyFiles.Layout.values()) {
            Path warehouse = warehouse(layout);
            race(FRESH_PLANS, partition -> plan(open(warehouse), partition, context), partition -> {
                        try (Catalog catalog = catalog(warehouse)) {
                            return plan(catalog.getTable(TABLE), partition);
                        }
                    })
                    .print("planning, " + nameOf(layout) + ", fresh", "Paimon");
            try (Catalog catalog = catalog(warehouse)) {
                Warehouse ours = open(warehouse);
                Table theirs = catalog.getTable(TABLE);
                race(WARM_PLANS, partition -> plan(ours, partition, context), partition -> plan(theirs, partition))
                        .print("planning, " + nameOf(layout) + ", warm", "Paimon");
            }
        }
        Path warehouse = warehouse(ManyFiles.Layout.CLUSTERED);
        try (Skiff skiff = Skiff.open(warehouse);
                Catalog catalog = catalog(warehouse)) {
            Table theirs = catalog.getTable(TABLE);
            race(10 * WARM_PLANS, partition -> explain(skiff, partition), partition -> plan(theirs, partition))
                    .print("planning, by EXPLAIN, warm", "Paimon");
        }
    }

    private static Path warehouse(ManyFiles.Layout layout) throws Exception {
        return Datasets.kept(
                "planning-" + nameOf(layout),
                paimon -> new ManyFiles(PARTITIONS, layout).createAppendTable(paimon, TABLE.getTableName()));
    }

    private static String nameOf(ManyFiles.Layout layout) {
        return layout.name().toLowerCase(Locale.ROOT);
    }

    private static Warehouse open(Path warehouse) {
        return Warehouse.open(new LocalFileIo(), Location.of(warehouse));
    }

    private static Race race(int plans, Planner skiff, Planner paimon) throws Exception {
        return Race.of(repeated(plans, skiff), repeated(plans, paimon), Integer::equals);
    }

    private static Callable<Integer> repeated(int plans, Planner planner) {
        SplittableRandom random = new SplittableRandom(5);
        return () -> {
            int files = 0;
            for (int i = 0; i < plans; i++) {
                files += planner.plan(ManyFiles.partition(random.nextInt(PARTITIONS)));
            }
            return files;
        };
    }

    private static int plan(Warehouse warehouse, String partition, TaskContext context) {
        Relation rows = warehouse
                .table(new TableName(TABLE.getDatabaseName(), TABLE.getTableName()))
                .relation(Map.of());
        Predicate condition = new Predicate.Comparison(rows.rowType().field(0), Predicate.Operator.EQUAL, partition);
        return filesIn(rows.plan(new ScanRequest(List.of(0, 1, 2, 3, 4), condition), context)
                .description());
    }

    private static int explain(Skiff skiff, String partition) throws SQLException {
        return filesIn(String.join("\n", skiff.query("EXPLAIN SELECT * FROM events WHERE dt = '" + partition + "'")));
    }

    private static int filesIn(String plan) {
        Matcher files = FILES.matcher(plan);
        return files.find() ? Integer.parseInt(files.group(1)) : 0;
    }

    private static int plan(Table table, String partition) {
        return table
                .newReadBuilder()
                .withFilter(new PredicateBuilder(table.rowType()).equal(0, BinaryString.fromString(partition)))
                .newScan()
                .plan()
                .splits()
                .stream()
                .mapToInt(split -> ((DataSplit) split).dataFiles().size())
                .sum();
    }

    private static Catalog catalog(Path warehouse) {
        Options options = new Options();
        options.set("warehouse", "file:" + warehouse);
        // By default it keeps no manifest of more than a megabyte.
        options.set("cache.manifest.max-memory", "512 mb");
        return CatalogFactory.createCatalog(CatalogContext.create(options));
    }
}
