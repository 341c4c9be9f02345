package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.CatalogContract;
import dev.skiff.storage.catalog.CatalogLink;
import dev.skiff.storage.catalog.Catalogs;
import dev.skiff.storage.task.Cache;
import dev.skiff.tck.Skiff;
import dev.skiff.tck.engines.ChildEngine;
import dev.skiff.tck.engines.EngineProgram;
import dev.skiff.tck.storage.Servers;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The contract, and what a JDBC and a Hive catalog must both do beside Paimon's own, which runs in a JVM of its own. */
abstract class MetastoreChecks extends CatalogContract {
    private static final Driver DRIVER =
            Skiff.driverBeside(org.postgresql.Driver.class, com.mysql.cj.jdbc.Driver.class);

    /** The server of the class that is running is started before its tests, and so is Paimon. */
    static ChildEngine paimon;

    static int port;

    Path folder;
    Map<String, String> properties;
    Skiff skiff;
    private CatalogLink link;

    /** The options of Flink's CREATE CATALOG for a catalog that is empty. */
    abstract Map<String, String> emptyCatalog() throws Exception;

    static void startPaimon(Path home) throws IOException {
        paimon =
                EngineProgram.compile("metastore", "CatalogPeer", home).start(EngineProgram.QUICK_START, "CatalogPeer");
    }

    @AfterAll
    static void stopPaimon() {
        paimon.close();
    }

    @Override
    protected Catalog open(Path empty) throws Exception {
        folder = empty;
        properties = new HashMap<>(Map.of("warehouse", "file:" + folder.resolve("lake"), "lock.enabled", "true"));
        properties.put("lock-acquire-timeout", "40 s");
        properties.putAll(emptyCatalog());
        openPaimon();
        skiff = connect();
        link = Catalogs.link(properties.get("warehouse"), properties);
        return link.catalog(Cache.shareOfHeap());
    }

    @AfterEach
    void disconnect() throws SQLException {
        link.close();
        skiff.close();
    }

    void openPaimon() throws Exception {
        paimon.ask(
                Stream.concat(Stream.of("open"), properties.entrySet().stream().map(Object::toString))
                        .toArray(String[]::new));
    }

    /** With other values for some properties, each as {@code key=value}. */
    Skiff connect(String... changes) throws SQLException {
        Properties all = new Properties();
        all.putAll(properties);
        Stream.of(changes).map(change -> change.split("=", 2)).forEach(pair -> all.put(pair[0], pair[1]));
        return new Skiff(DRIVER.connect("jdbc:paimon:", all));
    }

    String uriAt(int otherPort) {
        return "uri=" + properties.get("uri").replace(":" + port, ":" + otherPort);
    }

    @Test
    void eachSeesTheOthersTablesAndChanges() throws Exception {
        paimon.ask("create", "shop.theirs", "primary-key=id", "bucket=1");
        paimon.ask("write", "shop.theirs", "1", "pen");
        paimon.ask("add-column", "shop.theirs", "note");
        skiff.execute(
                "CREATE DATABASE mine COMMENT 'ours'",
                "CREATE TABLE mine.early AS SELECT * FROM shop.theirs",
                "UPDATE shop.theirs SET note = 'blue'",
                "ALTER TABLE mine.early ADD COLUMN price INT",
                "ALTER TABLE mine.early RENAME TO shop.later",
                "CREATE TABLE mine.early (id INT)",
                "DROP DATABASE mine CASCADE");
        assertThat(paimon.ask("read", "shop.theirs")).containsExactly("1 | pen | blue");
        assertThat(paimon.ask("read", "shop.later")).containsExactly("1 | pen | null | null");
        assertThat(paimon.ask("databases")).contains("shop").doesNotContain("mine");
        assertThat(folder.resolve("lake/mine.db")).doesNotExist();

        paimon.ask("drop", "shop.theirs");
        skiff.execute("CREATE OR REPLACE TABLE shop.later AS SELECT 5 AS id, 'cap' AS item");
        assertThat(paimon.ask("read", "shop.later")).containsExactly("5 | cap");
        assertThat(skiff.query("SHOW TABLES FROM shop")).containsExactly("later");
        skiff.execute("DROP TABLE shop.later", "CREATE DATABASE noted COMMENT 'ours' WITH ('team' = 'data')");
        assertThat(paimon.ask("tables", "shop")).isEmpty();
        assertThat(folder.resolve("lake/shop.db")).isEmptyDirectory();
        assertThat(paimon.ask("database", "noted")).contains("comment=ours", "team=data");
    }

    @Test
    void neitherRunsTheOthersViews() throws Exception {
        paimon.ask("create", "shop.t");
        paimon.ask("create-view", "shop.theirs", "SELECT 7 / 2");
        skiff.execute("CREATE VIEW shop.ours (half) AS SELECT 7 / 2");
        assertThat(skiff.query("SELECT half FROM shop.ours")).containsExactly("3");
        List<String> seen = paimon.ask("view", "shop.ours");
        assertThat(seen.get(0)).contains("SKIFF").doesNotContain("SELECT");
        assertThat(seen.get(1)).contains("half");
        assertThatThrownBy(() -> skiff.query("SELECT * FROM shop.theirs"))
                .isInstanceOf(SQLFeatureNotSupportedException.class)
                .hasMessageContaining("another engine");
        assertThat(skiff.query("SHOW CREATE VIEW shop.theirs").get(0)).contains("SELECT 7 / 2");
    }

    @Test
    void bothCommitAtOnceAndLoseNothing() throws Exception {
        int each = 100;
        paimon.ask("create", "shop.log", "file.format=avro");
        paimon.ask("start-writing", "shop.log", String.valueOf(each));
        for (int id = 0; id < each; id++) {
            skiff.execute("INSERT INTO shop.log VALUES (" + id + ", 'skiff')");
        }
        paimon.ask("await");
        List<String> all = IntStream.range(0, each)
                .boxed()
                .flatMap(id -> Stream.of(id + " | skiff", id + " | paimon"))
                .toList();
        assertThat(paimon.ask("read", "shop.log")).containsExactlyInAnyOrderElementsOf(all);
        assertThat(skiff.query("SELECT * FROM shop.log")).containsExactlyInAnyOrderElementsOf(all);
    }

    @Test
    void aWaitForPaimonsLockEndsWithItsTimeoutOrTheStatements() throws Exception {
        paimon.ask("create", "shop.t");
        paimon.ask("lock", "shop.t");
        try (Skiff impatient = connect("lock-acquire-timeout=300 ms");
                Statement timed = skiff.connection().createStatement()) {
            assertThatThrownBy(() -> impatient.execute("INSERT INTO shop.t VALUES (1, 'a')"))
                    .hasMessageContainingAll("lock on shop.t", "lock-acquire-timeout");
            assertThatThrownBy(() -> impatient.execute("ALTER TABLE shop.t ADD COLUMN c INT"))
                    .hasMessageContaining("lock on shop.t");
            timed.setQueryTimeout(1);
            assertThatThrownBy(() -> timed.execute("INSERT INTO shop.t VALUES (2, 'b')"))
                    .isInstanceOf(SQLTimeoutException.class);
        } finally {
            paimon.ask("unlock");
        }
        skiff.execute("INSERT INTO shop.t VALUES (3, 'c')");
        paimon.ask("write", "shop.t", "4", "d");
        assertThat(paimon.ask("read", "shop.t")).containsExactlyInAnyOrder("3 | c", "4 | d");
    }

    @Test
    void aCatalogThatGoesDownInACommitLosesNothing() throws Exception {
        paimon.ask("create", "shop.t");
        List<String> acknowledged = new ArrayList<>();
        try (Relay relay = new Relay(port);
                Skiff cutOff = connect(uriAt(relay.port()))) {
            boolean wentDown = true;
            for (int request = 1; wentDown; request++) {
                cutOff.execute("INSERT INTO shop.t VALUES (" + request + ", 'before')");
                acknowledged.add(request + " | before");
                relay.goDownAt(request);
                try {
                    cutOff.execute("INSERT INTO shop.t VALUES (" + request + ", 'during')");
                    acknowledged.add(request + " | during");
                } catch (SQLException e) {
                    assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo("58030");
                }
                wentDown = relay.comeBack();
            }
            relay.cutConnections();
            assertThat(cutOff.query("SELECT * FROM shop.t")).containsExactlyInAnyOrderElementsOf(acknowledged);
        }
        paimon.ask("write", "shop.t", "0", "paimon");
        assertThat(paimon.ask("read", "shop.t"))
                .hasSize(acknowledged.size() + 1)
                .containsAll(acknowledged);
    }

    @Test
    void aCatalogThatGoesDownInARenameLeavesTheRowsUnderOneName() throws Exception {
        paimon.ask("create", "shop.other");
        try (Relay relay = new Relay(port);
                Skiff cutOff = connect(uriAt(relay.port()), "lock.enabled=false")) {
            boolean wentDown = true;
            for (int request = 1; wentDown; request++) {
                List<String> names = List.of("shop.from" + request, "shop.to" + request);
                cutOff.execute("CREATE TABLE " + names.get(0) + " AS SELECT 1 AS id");
                relay.goDownAt(request);
                Throwable failure = catchThrowable(
                        () -> cutOff.execute("ALTER TABLE " + names.get(0) + " RENAME TO " + names.get(1)));
                wentDown = relay.comeBack();
                // The server may still be at work on the request whose answer was lost.
                Thread.sleep(
                        failure instanceof SQLException e && e.getSQLState().equals("40003") ? 1000 : 0);
                assertThat(names)
                        .filteredOn(name -> catchThrowable(() ->
                                        assertThat(skiff.query("TABLE " + name)).containsExactly("1"))
                                == null)
                        .as("after " + failure)
                        .hasSize(1);
            }
        }
    }

    @Test
    void aFolderThatTheCatalogLacksIsKeptUntilItIsRepaired() throws Exception {
        paimon.ask("create", "shop.listed");
        try (Skiff folders = Skiff.open(folder.resolve("lake"))) {
            folders.execute(
                    "CREATE TABLE shop.unlisted AS SELECT 1 AS id, 'pen' AS item",
                    "CREATE DATABASE attic",
                    "CREATE TABLE attic.t (id INT)");
        }
        assertThat(skiff.query("SHOW TABLES FROM shop")).containsExactly("listed");
        assertThatThrownBy(() -> skiff.execute("DROP TABLE shop.unlisted")).hasMessageContaining("does not exist");
        skiff.execute("DROP DATABASE shop CASCADE", "CALL sys.repair('shop.unlisted')");
        assertThat(paimon.ask("read", "shop.unlisted")).containsExactly("1 | pen");
        skiff.execute("CALL sys.repair()");
        assertThat(paimon.ask("tables", "attic")).containsExactly("t");
    }

    @Test
    void aServerThatIsNotThereIsNamed() {
        assertThatThrownBy(() -> connect(uriAt(Servers.freePort())))
                .hasMessageContainingAll("127.0.0.1", "property uri");
    }
}
