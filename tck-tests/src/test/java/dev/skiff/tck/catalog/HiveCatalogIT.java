package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.SelfSigned;
import dev.skiff.tck.Skiff;
import dev.skiff.tck.storage.Servers;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A metastore of Hive 2.3 in Paimon's JVM. */
class HiveCatalogIT extends MetastoreChecks {
    private static List<String> uris;
    private static Path hiveWarehouse;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        startPaimon(home);
        hiveWarehouse = home.resolve("hive");
        uris = paimon.ask("start-hive", "file:" + hiveWarehouse);
        port = URI.create(uris.get(0)).getPort();
    }

    @Override
    Map<String, String> emptyCatalog() throws Exception {
        paimon.ask("open", "metastore=hive", "uri=" + uris.get(0), "warehouse=file:" + hiveWarehouse);
        paimon.ask("empty-hive");
        return Map.of("metastore", "hive", "uri", uris.get(0));
    }

    @Override
    protected String stored(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    @Test
    void hiveKnowsOurTablesAsItKnowsPaimons() throws Exception {
        paimon.ask(
                "create",
                "shop.theirs",
                "primary-key=id,item",
                "partition=item",
                "bucket=1",
                "metastore.partitioned-table=true");
        skiff.execute(
                "CREATE TABLE Shop.Ours (Id INT, item STRING, PRIMARY KEY (Id, item)) PARTITIONED BY (item)"
                        + " WITH ('bucket' = '1', 'metastore.partitioned-table' = 'true', 'team' = 'data')",
                "ALTER TABLE shop.ours RESET ('team')",
                "ALTER TABLE shop.ours ADD COLUMN note STRING");
        paimon.ask("add-column", "shop.theirs", "note");
        assertThat(paimon.ask("record", "shop.ours"))
                .map(this::stored)
                .isEqualTo(paimon.ask("record", "shop.theirs").stream()
                        .map(this::stored)
                        .toList());

        skiff.execute(
                "CREATE TABLE types (a TINYINT, b DECIMAL(9, 2), c CHAR(3), d VARCHAR(70000), e TIME, f TIMESTAMP_LTZ(3), g BYTES,"
                        + " h MAP<DATE, ARRAY<FLOAT>>, i ROW<x BOOLEAN>, j MULTISET<BIGINT> COMMENT '"
                        + "long ".repeat(100) + "')");
        assertThat(paimon.ask("record", "default.types"))
                .filteredOn(line -> line.startsWith("column"))
                .map(line -> line.substring(9))
                .containsExactly(
                        "tinyint",
                        "decimal(9,2)",
                        "char(3)",
                        "string",
                        "string",
                        "timestamp",
                        "binary",
                        "map<date,array<float>>",
                        "struct<x:boolean>",
                        "map<bigint,int>");
    }

    @Test
    void aChangeThatHiveRefusesChangesNothing() throws Exception {
        skiff.execute("CREATE TABLE t AS SELECT 'pen' AS item, ARRAY[1] AS sizes, 2 AS id");
        for (String sql : List.of(
                "ALTER TABLE t DROP COLUMN item",
                "CREATE OR REPLACE TABLE t AS SELECT ARRAY[1] AS sizes",
                "CREATE TABLE `no way` AS SELECT 1 AS id")) {
            assertThatThrownBy(() -> skiff.execute(sql)).hasMessageContaining("refused");
        }
        assertThat(skiff.query("TABLE t")).containsExactly("pen | [1] | 2");
        assertThat(hiveWarehouse.resolve("no way")).doesNotExist();
    }

    @Test
    void partitionsAreKeptInStep() throws Exception {
        paimon.ask("create", "shop.t", "partition=item", "metastore.partitioned-table=true");
        paimon.ask("write", "shop.t", "1", "a/b=%");
        try (Statement statement = skiff.connection().createStatement()) {
            statement.execute("INSERT INTO shop.t VALUES (2, 'a/b=%'), (3, 'pen'), (4, NULL), (5, 'x:y')");
            assertThat((Object) statement.getWarnings()).isNull();
        }
        skiff.execute(
                "CALL sys.create_tag('shop.t', 'all')",
                "CALL sys.create_branch('shop.t', 'b')",
                "INSERT INTO shop.t$branch_b VALUES (6, 'pen')");
        List<String> all = paimon.ask("partitions", "shop.t");
        assertThat(all)
                .containsExactlyInAnyOrder(
                        "[a/b=%] item=a%2Fb%3D%25",
                        "[pen] item=pen", "[x:y] item=x%3Ay", "[__DEFAULT_PARTITION__] item=__DEFAULT_PARTITION__");

        skiff.execute("ALTER TABLE shop.t DROP PARTITION (item = 'pen'), PARTITION (item = 'x:y')");
        assertThat(paimon.ask("partitions", "shop.t")).hasSize(3).noneMatch(partition -> partition.contains("x:y"));
        skiff.execute("INSERT INTO shop.t VALUES (7, 'new')", "CALL sys.rollback_to('shop.t', 'all')");
        assertThat(paimon.ask("partitions", "shop.t")).isEqualTo(all);
        assertThat(paimon.ask("read", "shop.t")).hasSize(5);

        skiff.execute(
                "CREATE TABLE shop.copy PARTITIONED BY (item) WITH ('metastore.partitioned-table' = 'true') AS SELECT * FROM shop.t");
        assertThat(paimon.ask("partitions", "shop.copy")).isEqualTo(all);
    }

    @Test
    void anExternalTableKeepsItsFiles() throws Exception {
        String with = " (id INT, item STRING) WITH ('path' = 'file:" + folder.resolve("apart") + "')";
        assertThatThrownBy(() -> skiff.execute("CREATE TABLE t" + with)).hasMessageContaining("fileAccess");
        try (Skiff trusted = connect("fileAccess=true")) {
            trusted.execute("CREATE TABLE t" + with, "INSERT INTO t VALUES (1, 'pen')", "ALTER TABLE t RENAME TO u");
            assertThat(paimon.ask("record", "default.u")).contains("EXTERNAL_TABLE");
            trusted.execute("DROP TABLE u");
            assertThatThrownBy(() -> trusted.execute("CREATE TABLE v" + with.replace("item", "other")))
                    .hasMessageContaining("not as defined");
            trusted.execute(
                    "CREATE TABLE v" + with,
                    "CREATE DATABASE far LOCATION 'file:" + folder.resolve("far") + "'",
                    "CREATE TABLE far.t AS SELECT * FROM v");
        }
        assertThat(paimon.ask("read", "far.t")).containsExactly("1 | pen");
        assertThat(folder.resolve("far/t/schema")).exists();
    }

    @Test
    void aLocationInPropertiesIsWrittenAndFollowed() throws Exception {
        properties.put("location-in-properties", "true");
        openPaimon();
        try (Skiff apart = connect()) {
            apart.execute(
                    "CREATE DATABASE shop",
                    "CREATE TABLE shop.t AS SELECT 1 AS id",
                    "ALTER TABLE shop.t RENAME TO shop.u",
                    "CREATE TABLE shop.t AS SELECT 2 AS id");
            assertThat(paimon.ask("read", "shop.t")).containsExactly("2");
            apart.execute("DROP TABLE shop.t", "CALL sys.repair('shop')");
        }
        assertThat(paimon.ask("tables", "shop")).containsExactly("u");
        assertThat(paimon.ask("read", "shop.u")).containsExactly("1");
        assertThat(folder.resolve("lake/shop.db/t/schema")).exists();
    }

    @Test
    void hivesOwnTablesAreNotTouched() throws Exception {
        paimon.ask("create", "shop.t");
        paimon.ask("create-hive-table", "shop.text");
        assertThat(skiff.query("SHOW TABLES FROM shop")).containsExactly("t");
        assertThatThrownBy(() -> skiff.query("TABLE shop.text")).hasMessageContaining("only Paimon's");
        assertThatThrownBy(() -> skiff.execute("CREATE OR REPLACE TABLE shop.text (id INT)"))
                .hasMessageContaining("exists");
        assertThatThrownBy(() -> skiff.execute("DROP DATABASE shop CASCADE")).hasMessageContaining("does not touch");
        skiff.execute("DROP TABLE IF EXISTS shop.text");
        assertThat(paimon.ask("record", "shop.text")).contains("column line string");
        assertThat(paimon.ask("tables", "shop")).contains("t");
    }

    @Test
    void theSiteFileNamesSeveralServersOfWhichAnOldOneAnswers() throws Exception {
        paimon.ask("create", "shop.t");
        Files.writeString(folder.resolve("hive-site.xml"), """
                <configuration><property>
                  <name>hive.metastore.uris</name><value>thrift://127.0.0.1:%d, %s</value>
                </property></configuration>
                """.formatted(Servers.freePort(), uris.get(1)));
        try (Skiff bySite = connect("uri=", "warehouse=", "hive-conf-dir=" + folder)) {
            assertThat(bySite.query("SHOW TABLES FROM shop")).containsExactly("t");
            bySite.execute(
                    "INSERT INTO shop.t VALUES (1, 'pen')",
                    "CREATE DATABASE usual",
                    "CREATE TABLE usual.t AS SELECT * FROM shop.t");
        }
        assertThat(hiveWarehouse.resolve("usual.db/t/schema")).exists();
    }

    @Test
    void requestsGrowWithThePages() throws Exception {
        for (int i = 0; i < 25; i++) {
            skiff.execute("CREATE TABLE t_" + i + " (id INT)");
        }
        try (Skiff paged = connect("hive.metastore.batch.retrieve.max=10")) {
            paimon.ask("calls");
            assertThat(Skiff.rows(paged.connection().getMetaData().getColumns(null, "default", "%", "%")))
                    .hasSize(25);
            assertThat(paimon.ask("calls")).hasSizeLessThanOrEqualTo(3 + 3 * (1 + 3));
            paged.query("TABLE t_1");
            assertThat(paimon.ask("calls")).containsExactly("get_table_req");
            paged.execute("INSERT INTO t_1 VALUES (1)");
            assertThat(paimon.ask("calls")).containsExactly("get_table_req", "lock", "unlock");
        }
    }

    @Test
    void tlsNeedsACertificateThatIsTrustedForTheHost() throws Exception {
        SelfSigned tls = SelfSigned.in(folder);
        try (Relay relay = new Relay(port, tls.context().getServerSocketFactory())) {
            properties.put("hive.metastore.use.SSL", "true");
            String uri = uriAt(relay.port());
            assertThatThrownBy(() -> connect(uri)).hasMessageContaining("PKIX");
            properties.putAll(Map.of(
                    "hive.metastore.truststore.path",
                    tls.file().toString(),
                    "hive.metastore.truststore.password",
                    SelfSigned.PASSWORD));
            assertThatThrownBy(() -> connect(uri.replace("127.0.0.1", "localhost")))
                    .hasMessageContaining("matching localhost");
            try (Skiff secured = connect(uri)) {
                assertThat(secured.query("SHOW DATABASES")).containsExactly("default");
            }
        }
    }
}
