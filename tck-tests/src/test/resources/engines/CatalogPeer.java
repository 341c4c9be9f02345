import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.DelegateCatalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.hive.HiveCatalog;
import org.apache.paimon.jdbc.JdbcCatalog;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.Table;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.apache.paimon.view.ViewImpl;

/** Paimon's own JDBC or Hive catalog, which takes a command on each line. Its tables have the columns {@code id} and {@code item}. */
final class CatalogPeer {
    private Catalog catalog;
    private FutureTask<?> background;
    private CountDownLatch release;

    public static void main(String[] args) throws Exception {
        CatalogPeer peer = new CatalogPeer();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            List<String> words = List.of(line.split("\t"));
            try {
                peer.run(words.get(0), words.subList(1, words.size())).forEach(row -> System.out.println(">" + row));
                System.out.println(".");
            } catch (Exception | LinkageError e) {
                e.printStackTrace();
                System.out.println("!" + e);
            }
        }
        System.exit(0);
    }

    private List<?> run(String command, List<String> words) throws Exception {
        switch (command) {
            case "start-hive":
                return HiveServers.plain(words.get(0));
            case "start-secured":
                return HiveServers.secured();
            case "calls":
                List<String> calls = List.copyOf(HiveServers.CALLS);
                HiveServers.CALLS.clear();
                return calls;
            case "databases":
                return catalog.listDatabases();
            case "database":
                return List.copyOf(catalog.getDatabase(words.get(0)).options().entrySet());
            case "tables":
                return catalog.listTables(words.get(0));
            case "read":
                return read(catalog.getTable(name(words)));
            case "view":
                return List.of(
                        catalog.getView(name(words)).query("flink"),
                        catalog.getView(name(words)).rowType());
            case "record":
                return record(words);
            case "partitions":
                return hive().listPartitionsFromHms(name(words)).stream()
                        .map(partition -> partition.getValues() + " "
                                + partition.getSd().getLocation().replaceFirst(".*/", ""))
                        .toList();
            default:
                change(command, words);
                return List.of();
        }
    }

    private void change(String command, List<String> words) throws Exception {
        switch (command) {
            case "open" -> open(options(words));
            case "create" -> {
                catalog.createDatabase(name(words).getDatabaseName(), true);
                Schema.Builder columns =
                        Schema.newBuilder().column("id", DataTypes.INT()).column("item", DataTypes.STRING());
                catalog.createTable(
                        name(words),
                        columns.options(options(words.subList(1, words.size()))).build(),
                        false);
            }
            case "create-view" -> {
                RowType columns = RowType.of(DataTypes.INT());
                catalog.createView(
                        name(words),
                        new ViewImpl(name(words), columns.getFields(), words.get(1), Map.of(), null, Map.of()),
                        false);
            }
            case "create-hive-table" -> createHiveTable(name(words));
            case "add-column" ->
                catalog.alterTable(name(words), SchemaChange.addColumn(words.get(1), DataTypes.STRING()), false);
            case "drop" -> catalog.dropTable(name(words), false);
            case "write" -> write(name(words), Integer.parseInt(words.get(1)), words.get(2));
            case "start-writing" ->
                inBackground(() -> {
                    for (int id = 0; id < Integer.parseInt(words.get(1)); id++) {
                        write(name(words), id, "paimon");
                    }
                    return null;
                });
            case "lock" -> lock(name(words));
            case "unlock" -> {
                release.countDown();
                background.get();
            }
            case "await" -> background.get();
            case "empty-hive" -> emptyHive();
            default -> throw new IllegalArgumentException(command);
        }
    }

    private void open(Map<String, String> options) throws Exception {
        if (catalog != null) {
            catalog.close();
        }
        options.put("cache-enabled", "false");
        catalog = CatalogFactory.createCatalog(CatalogContext.create(Options.fromMap(options)));
    }

    private void write(Identifier name, int id, String item) throws Exception {
        var builder = catalog.getTable(name)
                .copy(Map.of("commit.max-retries", "1000", "commit.max-retry-wait", "50 ms"))
                .newBatchWriteBuilder();
        try (var write = builder.newWrite();
                var commit = builder.newCommit()) {
            write.write(GenericRow.of(id, BinaryString.fromString(item)));
            commit.commit(write.prepareCommit());
        }
    }

    private static List<String> read(Table table) throws Exception {
        RowType type = table.rowType();
        var builder = table.newReadBuilder();
        List<String> rows = new ArrayList<>();
        builder.newRead()
                .createReader(builder.newScan().plan())
                .forEachRemaining(row -> rows.add(IntStream.range(0, type.getFieldCount())
                        .mapToObj(i -> String.valueOf(InternalRow.createFieldGetter(type.getTypeAt(i), i)
                                .getFieldOrNull(row)))
                        .collect(Collectors.joining(" | "))));
        return rows;
    }

    private void lock(Identifier name) throws Exception {
        CountDownLatch held = new CountDownLatch(1);
        release = new CountDownLatch(1);
        Callable<Void> holding = () -> {
            held.countDown();
            release.await();
            return null;
        };
        inBackground(() -> DelegateCatalog.rootCatalog(catalog) instanceof JdbcCatalog jdbc
                ? jdbc.runWithLock(name, holding)
                : hive().runWithLock(name, holding));
        held.await();
    }

    /** What Hive knows of a table, but for its name, place and times. */
    private List<String> record(List<String> words) throws Exception {
        var table = hive().getHmsTable(name(words));
        var storage = table.getSd();
        return Stream.of(
                        Stream.of(
                                table.getTableType(),
                                storage.getInputFormat(),
                                storage.getOutputFormat(),
                                storage.getSerdeInfo().getSerializationLib()),
                        storage.getCols().stream().map(column -> "column " + column.getName() + " " + column.getType()),
                        table.getPartitionKeys().stream()
                                .map(column -> "partition " + column.getName() + " " + column.getType()),
                        table.getParameters().entrySet().stream()
                                .map(Object::toString)
                                .filter(text -> !text.matches("(transient_|numFiles|totalSize).*"))
                                .sorted())
                .flatMap(lines -> lines)
                .toList();
    }

    private void createHiveTable(Identifier name) throws Exception {
        var table = org.apache.hadoop.hive.ql.metadata.Table.getEmptyTable(name.getDatabaseName(), name.getTableName());
        table.getSd().setCols(List.of(new FieldSchema("line", "string", null)));
        hive().getHmsClient().createTable(table);
    }

    private void emptyHive() throws Exception {
        IMetaStoreClient client = hive().getHmsClient();
        for (String database : client.getAllDatabases()) {
            for (String table : client.getAllTables(database)) {
                client.dropTable(database, table, true, true, true);
            }
            if (!database.equals("default")) {
                client.dropDatabase(database);
            }
        }
    }

    private void inBackground(Callable<?> work) {
        background = new FutureTask<>(work);
        new Thread(background).start();
    }

    private HiveCatalog hive() {
        return (HiveCatalog) DelegateCatalog.rootCatalog(catalog);
    }

    private static Identifier name(List<String> words) {
        return Identifier.fromString(words.get(0));
    }

    private static Map<String, String> options(List<String> pairs) {
        Map<String, String> options = new HashMap<>();
        pairs.forEach(pair -> options.put(pair.split("=", 2)[0], pair.split("=", 2)[1]));
        return options;
    }
}
