package dev.skiff.tck.interop;

import java.io.File;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericMap;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.TableWrite;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowKind;

/** Writes tables with an older release of Paimon, through the part of the API that all releases share. */
public final class OlderRelease {
    static final List<String> TABLES = List.of("plain", "parquet", "avro", "orc", "masked", "log");
    static final int ROWS = 300;

    private OlderRelease() {}

    /** Runs {@link #writeTables} in a class loader that has the given release in place of the current one. */
    static void write(String version, Path warehouse) throws Exception {
        List<URL> jars = new ArrayList<>();
        jars.add(Path.of("target/paimon-releases/paimon-bundle-" + version + ".jar")
                .toRealPath()
                .toUri()
                .toURL());
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.contains("paimon-bundle")) {
                jars.add(Path.of(entry).toUri().toURL());
            }
        }
        ClassLoader original = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Thread.currentThread().setContextClassLoader(loader);
            loader.loadClass(OlderRelease.class.getName())
                    .getMethod("writeTables", Path.class)
                    .invoke(null, warehouse);
        } finally {
            Thread.currentThread().setContextClassLoader(original);
        }
    }

    /** Each table gets its rows, a tag, a wider column, and then a new version of row 1 and a delete of row 2. */
    public static void writeTables(Path warehouse) throws Exception {
        try (Catalog catalog = CatalogFactory.createCatalog(
                CatalogContext.create(new Options(Map.of("warehouse", "file:" + warehouse))))) {
            catalog.createDatabase("default", true);
            for (String name : TABLES) {
                Identifier id = Identifier.create("default", name);
                catalog.createTable(id, schema(name), false);
                List<GenericRow> rows = new ArrayList<>();
                for (int k = 0; k < ROWS; k++) {
                    rows.add(row(RowKind.INSERT, k, k));
                }
                commit(catalog.getTable(id), rows, warehouse);
                catalog.getTable(id).createTag("loaded", 1);
                catalog.alterTable(id, SchemaChange.updateColumnType("n", DataTypes.BIGINT()), false);
                GenericRow changed = row(RowKind.INSERT, 1, -1L);
                commit(
                        catalog.getTable(id),
                        name.equals("log") ? List.of(changed) : List.of(changed, row(RowKind.DELETE, 2, 0L)),
                        warehouse);
            }
        }
    }

    private static Schema schema(String name) {
        Schema.Builder schema = Schema.newBuilder()
                .column("k", DataTypes.INT())
                .column("d", DataTypes.DATE())
                .column("n", DataTypes.INT())
                .column("s", DataTypes.STRING())
                .column("price", DataTypes.DECIMAL(22, 2))
                .column("at", DataTypes.TIMESTAMP(6))
                .column("list", DataTypes.ARRAY(DataTypes.INT()))
                .column("pairs", DataTypes.MAP(DataTypes.STRING(), DataTypes.INT()))
                .partitionKeys("d");
        if (!name.equals("log")) {
            schema.primaryKey("k", "d").option("bucket", "2");
        }
        if (List.of("parquet", "avro", "orc").contains(name)) {
            schema.option("file.format", name);
        }
        return schema.option("deletion-vectors.enabled", Boolean.toString(name.equals("masked")))
                .build();
    }

    private static GenericRow row(RowKind kind, int k, Object n) {
        BinaryString text = BinaryString.fromString("a rather long text, number " + k);
        return GenericRow.ofKind(
                kind,
                k,
                19737 + k % 2,
                n,
                k % 5 == 0 ? null : text,
                Decimal.fromBigDecimal(BigDecimal.valueOf(-101L * k, 2), 22, 2),
                Timestamp.fromMicros(1_700_000_000_123_456L + k),
                new GenericArray(new Integer[] {k, null}),
                new GenericMap(Map.of(text, k)));
    }

    private static void commit(Table table, List<GenericRow> rows, Path scratch) throws Exception {
        BatchWriteBuilder builder = table.newBatchWriteBuilder();
        try (IOManager files = IOManager.create(scratch.toString());
                BatchTableWrite write = builder.newWrite();
                BatchTableCommit commit = builder.newCommit()) {
            ((TableWrite) write).withIOManager(files);
            for (GenericRow row : rows) {
                write.write(row);
            }
            commit.commit(write.prepareCommit());
        }
    }
}
