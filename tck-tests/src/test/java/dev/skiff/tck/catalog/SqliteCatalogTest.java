package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.CatalogContract;
import dev.skiff.storage.catalog.CatalogLink;
import dev.skiff.storage.catalog.Catalogs;
import dev.skiff.storage.task.Cache;
import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import dev.skiff.tck.storage.FakeS3;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.FutureTask;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.options.Options;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The JDBC catalog that needs no server. */
class SqliteCatalogTest extends CatalogContract {
    private static final Driver DRIVER = Skiff.driverBeside(org.sqlite.JDBC.class);

    private Path folder;
    private Map<String, String> properties;
    private CatalogLink link;

    @Override
    protected Catalog open(Path empty) {
        folder = empty;
        properties = Map.of(
                "metastore",
                "jdbc",
                "uri",
                "jdbc:sqlite:" + folder.resolve("catalog.db") + "?synchronous=off",
                "lock.enabled",
                "true");
        link = Catalogs.link(folder.resolve("lake").toString(), properties);
        return link.catalog(Cache.shareOfHeap());
    }

    @AfterEach
    void disconnect() {
        link.close();
    }

    @Test
    void paimonReadsWhatWeMake() throws Exception {
        try (Skiff skiff = connect("lake")) {
            skiff.execute("CREATE TABLE t AS SELECT 1 AS id", "ALTER TABLE t RENAME TO u");
        }
        Map<String, String> options = new HashMap<>(properties);
        options.putAll(Map.of("warehouse", "file:" + folder.resolve("lake"), "lock.enabled", "false"));
        try (var paimon = CatalogFactory.createCatalog(CatalogContext.create(Options.fromMap(options)))) {
            assertThat(paimon.listTables("default")).containsExactly("u");
            assertThat(Paimon.rows(paimon.getTable(Identifier.create("default", "u"))))
                    .containsExactly("1");
        }
    }

    @Test
    void aWrongWarehouseOrKeyIsPointedOutAndHarmsNothing() throws Exception {
        try (Skiff right = connect("lake");
                Skiff wrong = connect("pond")) {
            right.execute("CREATE TABLE t AS SELECT 1 AS id");
            for (String sql : List.of("TABLE t", "INSERT INTO t VALUES (2)", "ALTER TABLE t RENAME TO u")) {
                assertThatThrownBy(() -> wrong.execute(sql)).hasMessageContainingAll("lists default.t", "pond");
            }
            assertThat(right.query("TABLE t")).containsExactly("1");
        }
        try (Skiff otherKey = connect("lake?catalog-key=other")) {
            assertThat(otherKey.connection().getWarnings().getMessage()).contains("catalog-key", "[jdbc]");
            assertThatThrownBy(() -> otherKey.execute("CREATE TABLE t (id INT)"))
                    .hasMessageContaining("sys.repair");
            assertThatThrownBy(() -> otherKey.execute("CREATE TABLE v (id INT) WITH ('path' = '/elsewhere')"))
                    .hasMessageContaining("'path'");
        }
    }

    @Test
    void underTheLockAStoreNeedsNoCondition() throws Exception {
        try (FakeS3 s3 = new FakeS3()) {
            s3.ignoreConditions();
            properties = new HashMap<>(properties);
            properties.remove("lock.enabled");
            properties.putAll(s3.store().properties());
            try (Skiff first = connectTo(s3.store().url());
                    Skiff second = connectTo(s3.store().url());
                    Skiff unlocked = connectTo(s3.store().url() + "?lock.enabled=false")) {
                first.execute("CREATE TABLE t AS SELECT 0 AS id");
                FutureTask<Long> rival = new FutureTask<>(() -> second.execute(
                        Collections.nCopies(5, "INSERT INTO t VALUES (1)").toArray(String[]::new)));
                new Thread(rival).start();
                first.execute(
                        Collections.nCopies(5, "INSERT INTO t VALUES (10)").toArray(String[]::new));
                rival.get();
                first.execute("ALTER TABLE t RENAME TO u");
                assertThat(second.query("SELECT sum(id) FROM u")).containsExactly("55");
                assertThat(second.query("SHOW TABLES")).containsExactly("u");
                assertThatThrownBy(() -> unlocked.execute("INSERT INTO u VALUES (2)"))
                        .hasMessageContaining("single-writer");
            }
        }
    }

    @Test
    void theDatabasesDriverIsAskedForByName() throws Exception {
        JavaProcess shell = Skiff.shell(
                "SHOW TABLES;", "jdbc:paimon:" + folder + "?metastore=jdbc&uri=jdbc:postgresql://127.0.0.1:1/db");
        assertThat(shell.err()).contains("org.postgresql:postgresql", "beside");
    }

    private Skiff connect(String warehouse) throws SQLException {
        return connectTo(folder + "/" + warehouse);
    }

    private Skiff connectTo(String warehouse) throws SQLException {
        Properties all = new Properties();
        all.putAll(properties);
        return new Skiff(DRIVER.connect("jdbc:paimon:" + warehouse, all));
    }
}
