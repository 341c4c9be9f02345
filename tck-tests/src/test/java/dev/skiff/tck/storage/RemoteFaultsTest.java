package dev.skiff.tck.storage;

import static dev.skiff.tck.storage.EveryStoreTest.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.tck.storage.FakeS3.Fault;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.viewfs.ViewFileSystemOverloadScheme;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class RemoteFaultsTest {
    private static final Location FILE = new Location("s3://lake/w/file");
    private static final Location FREE = new Location("s3://lake/w/free");

    private FakeS3 s3;
    private FileIo io;

    @BeforeEach
    void start() throws IOException {
        s3 = new FakeS3();
        io = s3.store().open().io();
        io.replace(FILE, new byte[] {1, 2, 3, 4, 5, 6});
    }

    @AfterEach
    void stop() {
        io.close();
        s3.close();
    }

    @Test
    void throttlingAndCutConnectionsAreRetried() {
        s3.failNext(Fault.THROTTLE, Fault.CUT_BODY, Fault.LOSE_ANSWER);
        assertThat(io.read(FILE)).containsExactly(1, 2, 3, 4, 5, 6);
        s3.failNext(Fault.CUT_BODY);
        assertThat(io.open(FILE, 6).read(1, 4)).containsExactly(2, 3, 4, 5);
        s3.failNext(Fault.CUT_BODY);
        assertThat(io.list(FILE.parent())).hasSize(1);
    }

    @Test
    void aConditionalWriteKnowsItsOwnObjectAfterALostAnswer() {
        s3.failNext(Fault.CONFLICT, Fault.LOSE_ANSWER);
        assertThat(io.createIfAbsent(FREE, new byte[] {7})).isTrue();
        s3.failNext(Fault.CONFLICT, Fault.LOSE_ANSWER);
        assertThat(io.createIfAbsent(FREE, new byte[] {7})).isFalse();
    }

    @Test
    void anUploadSurvivesALostAnswerAndIsAbandonedAfterAFailure() throws IOException {
        s3.failNext(Fault.NONE, Fault.NONE, Fault.NONE, Fault.DENY);
        assertFails(this::upload, ErrorCode.ACCESS_DENIED, FREE);
        assertThat(s3.openUploads()).isZero();
        assertThat(io.exists(FREE)).isFalse();
        s3.failNext(Fault.NONE, Fault.NONE, Fault.NONE, Fault.LOSE_ANSWER);
        upload();
        assertThat(io.status(FREE).orElseThrow().size()).isEqualTo(9 << 20);
    }

    @Test
    void aStoreThatIgnoresConditionsIsWrittenOnlyByADeclaredSingleWriter() {
        s3.ignoreConditions();
        try (FileIo anyone = s3.store().open().io();
                FileIo single = s3.store().with("single-writer", "true").open().io()) {
            assertThat(anyone.read(FILE)).hasSize(6);
            assertThatThrownBy(() -> anyone.create(FREE))
                    .hasMessageContainingAll("If-None-Match", "single-writer=true");
            assertThat(anyone.list(FILE.parent())).hasSize(1);
            assertThat(single.createIfAbsent(FREE, new byte[1])).isTrue();
            assertThat(single.createIfAbsent(FREE, new byte[2])).isFalse();
        }
    }

    @Test
    void aWrongKeyBucketOrEndpointIsNamedWithoutTheSecret() throws IOException {
        assertRefused(s3.store().with("s3.access-key", "another"), "s3.access-key");
        assertRefused(s3.store().at("s3a://pond/w"), "bucket does not exist");
        assertRefused(s3.store().with("s3.endpoint", "http://127.0.0.1:" + Servers.freePort()), "s3.endpoint");
        assertRefused(s3.store().with("s3.endpoint", "ftp://127.0.0.1"), "s3.endpoint");
        assertRefused(s3.store().with("s3.secret-key", " "), "s3.secret-key");
        assertRefused(s3.store().at("s3://127.0.0.1:9000/lake"), "s3://bucket/folder");
        for (String form : List.of(
                "s3://key:%s@lake/w",
                "s3a://key:%s/more@lake/w", "hdfs://me:%s@127.0.0.1/w", "file://me:%s@127.0.0.1/w")) {
            assertThatThrownBy(s3.store().at(form.formatted(Store.SECRET_KEY))::connect)
                    .hasMessageContaining("password")
                    .satisfies(e -> assertThat(e.toString() + e.getCause()).doesNotContain(Store.SECRET_KEY));
        }
    }

    @Test
    void aRemoteWarehouseCannotLeadToTheLocalDiskButALocalOneToS3(@TempDir Path folder) throws IOException {
        Location local = Location.of(Files.writeString(folder.resolve("private"), "text"));
        assertFails(() -> io.read(local), ErrorCode.ACCESS_DENIED, local);
        try (FileIo both = s3.store().at(folder.toString()).open().io()) {
            assertThat(both.read(FILE)).hasSize(6);
        }
    }

    @Test
    void hadoopSaysWhatIsMissing(@TempDir Path folder) throws IOException {
        Store hadoop = new Store("Hadoop", "hdfs://127.0.0.1:" + Servers.freePort() + "/w", Map.of());
        assertRefused(hadoop, "Connection refused");
        assertRefused(hadoop.at("oss://127.0.0.1/w").with("fs.oss.impl", "com.example.Oss"), "hadoop-aliyun");
        assertRefused(hadoop.at("abfs://127.0.0.1/w"), "hadoop-azure");
        assertRefused(hadoop.with("hadoop-conf-dir", folder.resolve("absent").toString()), "hadoop-conf-dir");
    }

    @Test
    void anotherHadoopFileSystemIsReadButWrittenOnlyByADeclaredSingleWriter(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("core-site.xml"), """
                <configuration><property><name>fs.disk.impl</name><value>%s</value></property></configuration>
                """.formatted(DiskFileSystem.class.getName()));
        Store store =
                new Store("other", "disk://" + folder.toUri().getPath(), Map.of("hadoop-conf-dir", folder.toString()));
        Location root = store.open().location();
        try (FileIo anyone = store.open().io();
                FileIo single = store.with("single-writer", "true").open().io()) {
            assertThat(anyone.read(root.resolve("core-site.xml"))).isNotEmpty();
            assertThatThrownBy(() -> anyone.createIfAbsent(root.resolve("new"), new byte[1]))
                    .hasMessageContaining("single-writer=true");
            assertThat(single.createIfAbsent(root.resolve("new"), new byte[1])).isTrue();
            assertThat(single.createIfAbsent(root.resolve("new"), new byte[2])).isFalse();
        }
    }

    @Test
    void aWrapperIsJudgedByTheFileSystemThatItLeadsTo(@TempDir Path folder) {
        for (Store store : List.of(
                new Store("mounts", "viewfs://cluster/w", Map.of()),
                new Store(
                        "mounts named as HDFS",
                        "hdfs://cluster/w",
                        Map.of("fs.hdfs.impl", ViewFileSystemOverloadScheme.class.getName())))) {
            Store mounted = store.with(
                            "fs.viewfs.mounttable.cluster.link./w",
                            folder.toUri().toString())
                    .with("fs.viewfs.overload.scheme.target.file.impl", RawLocalFileSystem.class.getName());
            Location file = mounted.open().location().resolve(store.name()).resolve("snapshot-1");
            try (FileIo anyone = mounted.open().io();
                    FileIo single = mounted.with("single-writer", "true").open().io()) {
                assertThatThrownBy(() -> anyone.createIfAbsent(file, new byte[1]))
                        .hasMessageContaining("single-writer=true");
                assertThat(single.createIfAbsent(file, new byte[1])).isTrue();
                assertThat(single.createIfAbsent(file, new byte[2])).isFalse();
            }
        }
    }

    @Test
    void anInterruptCancelsOneRequestAndLeavesTheClient() throws Exception {
        s3.failNext(Collections.nCopies(8, Fault.THROTTLE).toArray(Fault[]::new));
        s3.takeLog();
        FutureTask<byte[]> reading = new FutureTask<>(() -> io.read(FILE));
        Thread reader = new Thread(reading);
        reader.start();
        for (int answered = 0; answered < 5; answered += s3.takeLog().size()) {
            Thread.sleep(5);
        }
        Thread.sleep(50);
        reader.interrupt();
        assertThatThrownBy(reading::get)
                .cause()
                .isInstanceOfSatisfying(
                        SkiffException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CANCELLED));

        Thread.currentThread().interrupt();
        assertFails(() -> io.read(FILE), ErrorCode.CANCELLED, FILE);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(io.read(FILE)).hasSize(6);
    }

    @Test
    void aFileSystemsOwnFailuresAreNoInternalErrors() {
        Store store =
                new Store("other", "oss://127.0.0.1/denied", Map.of("fs.oss.impl", FailingFileSystem.class.getName()));

        assertRefused(store, "Cannot read oss://127.0.0.1/denied: the store says no");
        assertRefused(store.at("oss://127.0.0.1/unlinked"), "hadoop-aliyun");
    }

    private void upload() throws IOException {
        try (OutputStream out = io.create(FREE)) {
            out.write(new byte[9 << 20]);
        }
    }

    private static void assertRefused(Store store, String cause) {
        assertThatThrownBy(() -> {
                    try (FileIo refused = store.open().io()) {
                        refused.status(store.open().location());
                    }
                })
                .hasMessageContaining(cause)
                .hasMessageNotContaining(Store.SECRET_KEY);
    }

    /** The local disk under another scheme. Its rename replaces. */
    public static final class DiskFileSystem extends RawLocalFileSystem {
        @Override
        public URI getUri() {
            return URI.create("disk:///");
        }
    }

    /** Fails as other people's file systems do: with their client's exception, or for want of a library. */
    public static final class FailingFileSystem extends RawLocalFileSystem {
        @Override
        public FileStatus getFileStatus(org.apache.hadoop.fs.Path path) {
            if (path.getName().equals("denied")) {
                throw new IllegalStateException("the store says no");
            }
            throw new NoClassDefFoundError("org/slf4j/LoggerFactory");
        }
    }
}
