package dev.skiff.tck.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.task.Workers;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import dev.skiff.tck.sql.Script;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.options.Options;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every file system must do, by itself and under SQL. The integration profile runs this on real servers. */
class EveryStoreTest {
    private static Servers servers;
    private static FakeS3 fake;
    private static List<Store> roots;
    private static final List<FakeS3> OTHER_CLOUDS = new ArrayList<>();

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        servers = new Servers(folder);
        fake = new FakeS3();
        for (Cloud cloud : EnumSet.complementOf(EnumSet.of(Cloud.S3))) {
            OTHER_CLOUDS.add(new FakeS3(cloud));
        }
        roots = Boolean.getBoolean("integration")
                ? realStores()
                : List.of(new Store("local disk", folder.resolve("local").toString(), Map.of()), fake.store());
    }

    private static List<Store> realStores() throws Exception {
        Store hdfs = servers.startHdfs();
        Store mounted = hdfs.with("hadoop.fs.viewfs.mounttable.cluster.link./w", hdfs.url() + "/mounted");
        return List.of(
                servers.startSeaweedFs(),
                hdfs,
                new Store("viewfs on HDFS", "viewfs://cluster/w", mounted.properties()));
    }

    @AfterAll
    static void stop() {
        servers.close();
        fake.close();
        OTHER_CLOUDS.forEach(FakeS3::close);
    }

    static List<Store> stores() {
        return roots.stream().map(Store::newFolder).toList();
    }

    /** For the tests that meet what sets the clouds apart. */
    static List<Store> storesAndClouds() {
        Stream<Store> clouds = OTHER_CLOUDS.stream()
                .filter(any -> !Boolean.getBoolean("integration"))
                .map(FakeS3::store);
        return Stream.concat(roots.stream(), clouds).map(Store::newFolder).toList();
    }

    static List<Store> remoteStores() {
        return stores().stream().filter(store -> store.url().contains("://")).toList();
    }

    @ParameterizedTest
    @MethodSource("storesAndClouds")
    void readsBackSmallAndLargeFiles(Store store) throws IOException {
        Storage storage = store.open();
        try (FileIo io = storage.io()) {
            for (int size : new int[] {0, 1000, 17 << 20}) {
                byte[] content = new byte[size];
                new Random(size).nextBytes(content);
                Location file =
                        storage.location().resolve("city=São Paulo & a+b%3A 漢").resolve("data-" + size);
                try (OutputStream out = io.create(file)) {
                    out.write(content, 0, size / 3);
                    out.write(content, size / 3, size - size / 3);
                }
                io.sync(List.of(file));
                assertThat(Arrays.equals(io.read(file), content)).isTrue();
                assertThat(io.list(file.parent()))
                        .extracting(FileStatus::location, FileStatus::size)
                        .contains(tuple(file, (long) size));
                try (InputFile input = io.open(file, size + 10)) {
                    assertThat(input.read(size / 2, size / 1000))
                            .isEqualTo(Arrays.copyOfRange(content, size / 2, size / 2 + size / 1000));
                    assertFails(() -> input.read(Math.max(0, size - 5), 10), ErrorCode.CORRUPT_FILE, file);
                    assertFails(() -> input.read(size + 1, 5), ErrorCode.CORRUPT_FILE, file);
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("storesAndClouds")
    void tellsFilesFoldersAndNothingApart(Store store) {
        Storage storage = store.open();
        Location root = storage.location();
        Location table = root.resolve("t");
        try (FileIo io = storage.io()) {
            assertThat(io.status(root)).isEmpty();
            assertThat(io.list(root)).isEmpty();
            assertFails(() -> io.read(table), ErrorCode.FILE_NOT_FOUND, table);
            io.delete(table);
            io.deleteTree(table);
            // In a listing these all come between "t" and "t/".
            IntStream.range(0, 45).forEach(i -> io.replace(root.resolve("t-" + i), new byte[i]));
            assertThat(io.status(table)).isEmpty();
            io.makeFolders(table.resolve("empty"));
            assertThat(io.status(table).orElseThrow().isDirectory()).isTrue();
            assertThat(io.list(table))
                    .extracting(FileStatus::location, FileStatus::isDirectory)
                    .containsExactly(tuple(table.resolve("empty"), true));
            assertThat(io.list(table.resolve("empty"))).isEmpty();
            assertThat(io.list(root.resolve("t-4"))).isEmpty();
            assertThat(io.list(root)).hasSize(46);
            io.replace(root.resolve("t-4"), new byte[9]);
            FileStatus file = io.status(root.resolve("t-4")).orElseThrow();
            assertThat(List.of(file.isDirectory(), file.size(), file.modifiedMillis() > 0))
                    .containsExactly(false, 9L, true);
            io.delete(root.resolve("t-4"));
            assertThat(io.exists(root.resolve("t-4"))).isFalse();
        }
    }

    @ParameterizedTest
    @MethodSource("storesAndClouds")
    void movesAndRemovesTreesButReplacesNone(Store store) {
        Storage storage = store.open();
        Location from = storage.location().resolve("a");
        Location to = storage.location().resolve("b");
        Location other = storage.location().resolve("ab");
        try (FileIo io = storage.io()) {
            io.replace(from.resolve("x y").resolve("deep").resolve("f+1"), new byte[] {1});
            io.replace(other.resolve("f"), new byte[] {2});
            assertThatThrownBy(() -> io.rename(from, other)).hasMessageContaining("already exists");
            io.rename(from, to);
            assertThat(io.read(to.resolve("x y").resolve("deep").resolve("f+1")))
                    .containsExactly(1);
            assertThat(io.exists(from)).isFalse();
            io.discard(to, storage.location().resolve(".dropped"));
            assertThat(io.list(storage.location()))
                    .extracting(FileStatus::location)
                    .containsExactly(other);
        }
    }

    @ParameterizedTest
    @MethodSource("storesAndClouds")
    void exactlyOneOfRacingClientsCreatesAFile(Store store) {
        List<Storage> clients =
                IntStream.range(0, 6).mapToObj(i -> store.open()).toList();
        Location folder = clients.get(0).location();
        try (Workers workers = new Workers(64)) {
            for (int race = 0; race < 5; race++) {
                Location file = folder.resolve("snapshot-" + race);
                List<Boolean> won = workers.map(
                        clients,
                        6,
                        client -> client.io().createIfAbsent(file, new byte[] {(byte) clients.indexOf(client)}));
                assertThat(won).containsOnlyOnce(true);
                assertThat(clients.get(0).io().read(file)).containsExactly(won.indexOf(true));
            }
            assertThat(clients.get(0).io().list(folder)).hasSize(5);
        } finally {
            clients.forEach(client -> client.io().close());
        }
    }

    @ParameterizedTest
    @MethodSource("storesAndClouds")
    void racingWritersLoseNothing(Store store) throws SQLException {
        try (Skiff skiff = store.connect();
                Workers workers = new Workers(64)) {
            skiff.execute("CREATE TABLE t (id INT, writer INT, PRIMARY KEY (id) NOT ENFORCED) WITH ('bucket' = '1')");
            workers.forEach(3, 3, writer -> {
                try (Skiff own = store.connect()) {
                    for (int row = 0; row < 4; row++) {
                        own.execute("INSERT INTO t VALUES (%d, %d)".formatted(4 * writer + row, writer));
                    }
                } catch (SQLException e) {
                    throw new IllegalStateException(e);
                }
            });
            assertThat(skiff.query("SELECT writer, COUNT(*) FROM t GROUP BY writer ORDER BY writer"))
                    .containsExactly("0 | 4", "1 | 4", "2 | 4");
        }
    }

    @ParameterizedTest
    @MethodSource("storesAndClouds")
    void tablesAreChangedRenamedAndDropped(Store store, @TempDir Path download) throws Exception {
        try (Skiff skiff = store.connect()) {
            skiff.execute(
                    "CREATE TABLE draft (id INT, city STRING, n INT, PRIMARY KEY (id, city) NOT ENFORCED) PARTITIONED BY (city) WITH ('file.format.per.level' = '0:avro')",
                    "INSERT INTO draft VALUES (1, 'São Paulo', 1), (2, 'a/b: c', 2), (3, 'a/b: c', 3)",
                    "UPDATE draft SET n = 20 WHERE id = 2",
                    "CALL sys.compact('default.draft')",
                    "DELETE FROM draft WHERE id = 3",
                    "ALTER TABLE draft RENAME TO t");
            List<String> rows = List.of("1 | São Paulo | 1", "2 | a/b: c | 20");
            assertThat(skiff.query("SELECT * FROM t ORDER BY id")).isEqualTo(rows);
            // Paimon's clients for object stores are plug-ins that the tests do not have.
            String warehouse =
                    store.url().matches("(s3|oss|obs|cosn|gs):.*") ? store.downloadTo(download) : store.url();
            Options options = new Options(store.with("warehouse", warehouse).properties());
            try (Catalog paimon = CatalogFactory.createCatalog(CatalogContext.create(options))) {
                assertThat(Paimon.rows(paimon.getTable(Identifier.create("default", "t"))))
                        .isEqualTo(rows);
            }
            skiff.execute("DROP TABLE t");
            assertThat(skiff.query("SHOW TABLES")).isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("stores")
    void createdReplacedAndDroppedTablesLeaveNothing(Store store) throws SQLException {
        Storage storage = store.open();
        try (Skiff skiff = store.connect();
                FileIo io = storage.io()) {
            skiff.execute("CREATE DATABASE d", "USE d");
            assertThatThrownBy(() -> skiff.execute("CREATE TABLE t AS SELECT 1 / (i - 1) x FROM range(3) r(i)"))
                    .hasMessageContaining("zero");
            assertThat(io.names(storage.location().resolve("d.db"))).isEmpty();
            skiff.execute(
                    "CREATE TABLE t (k INT PRIMARY KEY) WITH ('deletion-vectors.enabled' = 'true') AS VALUES (1)",
                    "CALL sys.create_tag('d.t', 'old')",
                    "CREATE OR REPLACE TABLE t AS SELECT k + 1 AS n, 'x' AS s FROM t",
                    "ALTER TABLE t RENAME TO u",
                    "CREATE VIEW v AS SELECT * FROM u");
            assertThat(skiff.query("SELECT * FROM v")).containsExactly("2 | x");
            assertThat(skiff.query("SELECT * FROM u VERSION AS OF 'old'")).containsExactly("1");
            skiff.execute("USE default", "DROP DATABASE d CASCADE");
            assertThat(io.names(storage.location())).isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("stores")
    void anotherProgramsFilesStay(Store store) throws SQLException {
        Storage storage = store.open();
        try (Skiff skiff = store.connect();
                FileIo io = storage.io()) {
            skiff.execute(
                    "CREATE DATABASE d",
                    "CREATE TABLE d.mine (x INT)",
                    "CREATE TABLE d.mixed (x INT)",
                    "CREATE DATABASE e");
            List<Location> files = Stream.of(
                            "d.db/hive/dt=1/000000_0",
                            "d.db/iceberg/metadata/v1.metadata.json",
                            "d.db/delta/_delta_log/0.json",
                            "d.db/photos/snapshot/cat.jpg",
                            "d.db/mixed/000000_0",
                            "e.db/notes.txt")
                    .map(path -> new Location(storage.location() + "/" + path))
                    .toList();
            files.forEach(file -> io.replace(file, new byte[1]));
            for (String sql : List.of(
                    "CREATE TABLE d.hive (x INT)",
                    "CREATE TABLE d.iceberg AS SELECT 1 AS x",
                    "CREATE OR REPLACE TABLE d.delta (x INT)",
                    "ALTER TABLE d.mine RENAME TO photos",
                    "ALTER TABLE d.mixed RENAME TO free",
                    "DROP TABLE d.mixed",
                    "DROP DATABASE d CASCADE",
                    "DROP DATABASE e")) {
                assertThatThrownBy(() -> skiff.execute(sql)).as(sql).hasMessageContaining("another program");
            }
            skiff.execute("DROP TABLE IF EXISTS d.hive");
            assertThat(files).allMatch(io::exists);
            assertThat(skiff.query("SHOW TABLES FROM d")).containsExactly("mine", "mixed");
        }
    }

    @ParameterizedTest
    @MethodSource("stores")
    void anInterruptCancelsTheStatementAlone(Store store) throws SQLException {
        assumeFalse(store.name().contains("HDFS"), "its client may finish a short call first");
        try (Skiff skiff = store.with("threads", "1").connect()) {
            for (String format : List.of("parquet", "orc", "avro")) {
                skiff.execute(
                        "CREATE OR REPLACE TABLE t WITH ('file.format' = '%s') AS SELECT 1 AS a".formatted(format));
                for (String sql : List.of(
                        "SELECT a FROM t",
                        "INSERT INTO t VALUES (2)",
                        "CREATE TABLE u AS SELECT 3 AS a",
                        "CREATE OR REPLACE TABLE t AS SELECT 4 AS b")) {
                    Thread.currentThread().interrupt();
                    Throwable failure = catchThrowable(() -> skiff.execute(sql));
                    assertThat(Thread.interrupted()).isTrue();
                    assertThat(failure)
                            .as(sql)
                            .isInstanceOfSatisfying(
                                    SQLException.class,
                                    e -> assertThat(e.getSQLState())
                                            .as(e.getMessage())
                                            .isEqualTo("57014"));
                }
                assertThat(skiff.query("SELECT * FROM t")).containsExactly("1");
                assertThat(skiff.query("SHOW TABLES")).containsExactly("t");
            }
        }
    }

    @ParameterizedTest
    @MethodSource("stores")
    void racingCreatorsAndReplacersLeaveOneWholeTable(Store store) throws SQLException {
        try (Skiff skiff = store.connect();
                Workers workers = new Workers(64)) {
            CyclicBarrier together = new CyclicBarrier(3);
            workers.forEach(3, 3, writer -> {
                String definition = " AS SELECT %1$d AS c%1$d FROM range(%1$d)".formatted(writer + 1);
                try (Skiff own = store.connect()) {
                    for (int round = 0; round < 3; round++) {
                        together.await(1, TimeUnit.MINUTES);
                        own.execute("CREATE TABLE IF NOT EXISTS a" + round + definition);
                        checkWhole(own.query("SELECT * FROM a" + round));
                        own.execute("CREATE OR REPLACE TABLE b" + round + definition);
                        checkWhole(own.query("SELECT * FROM b" + round));
                    }
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            });
            assertThat(skiff.query("SHOW TABLES")).containsExactly("a0", "a1", "a2", "b0", "b1", "b2");
        }
    }

    @ParameterizedTest
    @MethodSource("storesAndClouds")
    void filesAreExportedWholeAndLoaded(Store store) throws SQLException {
        Storage storage = store.open();
        try (Skiff skiff = store.with("fileAccess", "true").connect();
                FileIo io = storage.io()) {
            Location folder = storage.location().resolve("out");
            io.makeFolders(folder);
            skiff.execute("CREATE TABLE t (i BIGINT)");
            List<String> names = List.of("a.csv", "a.jsonl.gz", "a.parquet", "a.arrow");
            for (String name : names) {
                String export = "COPY (SELECT %s AS i FROM range(3) r(n)) TO '" + folder.resolve(name) + "'";
                skiff.execute(export.formatted("0"), export.formatted("n + 1"));
                assertThatThrownBy(() -> skiff.execute(export.formatted("1 / (n - 2)")))
                        .hasMessageContaining("zero");
            }
            assertThat(io.names(folder)).containsExactlyInAnyOrderElementsOf(names);
            skiff.execute("COPY t FROM '" + folder + "/a.*'");
            assertThat(skiff.query("SELECT COUNT(*), SUM(i) FROM t")).containsExactly("12 | 24");
            assertThat(skiff.query(
                            "SELECT SUM(i) FROM read_csv('%1$s/a.csv') UNION ALL SELECT SUM(i) FROM read_parquet('%1$s/*.parquet')"
                                    .formatted(folder)))
                    .containsExactly("6", "6");
        }
    }

    @Test
    void anotherCloudsConditionIsFoundOutOnAStoreThatIgnoresIt() throws SQLException {
        assumeTrue(Boolean.getBoolean("integration"));
        int port = URI.create(roots.get(0).properties().get("s3.endpoint")).getPort();
        for (Cloud cloud : List.of(Cloud.OSS, Cloud.OBS)) {
            Store store = cloud.at("SeaweedFS", port).newFolder();
            try (Skiff anyone = store.connect();
                    Skiff single = store.with("single-writer", "true").connect()) {
                assertThatThrownBy(() -> anyone.execute("CREATE TABLE t (i INT)"))
                        .hasMessageContainingAll(cloud.condition, "single-writer=true");
                single.execute("CREATE TABLE t AS SELECT 1 AS i", "ALTER TABLE t RENAME TO u");
                assertThat(anyone.query("SELECT * FROM u")).containsExactly("1");
            }
        }
        // COS's second choice is S3's own header.
        try (Skiff skiff = Cloud.COS.at("SeaweedFS", port).newFolder().connect()) {
            skiff.execute("CREATE TABLE t AS SELECT 1 AS i");
            assertThat(skiff.query("SELECT * FROM t")).containsExactly("1");
        }
    }

    /** Each creator's table has n rows with the value n. */
    private static void checkWhole(List<String> rows) {
        assertThat(rows).containsOnly(Integer.toString(rows.size()));
    }

    @ParameterizedTest
    @MethodSource("remoteStores")
    void scriptsGiveTheirResults(Store store) throws IOException, SQLException {
        for (String script :
                List.of("01-orders-and-access-log", "12-deletion-vectors", "15-tags-and-branches", "17-file-formats")) {
            try (Skiff skiff = store.newFolder().with("timeZone", "UTC").connect()) {
                assertThat(Script.read(Path.of("src/test/resources/scripts/flink", script + ".slt"))
                                .problemsOn(skiff))
                        .isEmpty();
            }
        }
    }

    static void assertFails(ThrowingCallable call, ErrorCode code, Location named) {
        assertThatThrownBy(call)
                .hasMessageContaining(named.path())
                .isInstanceOfSatisfying(
                        SkiffException.class, e -> assertThat(e.code()).isEqualTo(code));
    }
}
