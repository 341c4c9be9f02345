package dev.skiff.tck.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import dev.skiff.tck.storage.FakeS3.Fault;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each cloud's way of doing what {@link EveryStoreTest} takes for granted, and of failing. */
@Timeout(60)
class CloudsTest {
    private FakeS3 server;
    private FileIo io;
    private Location folder;
    private Location file;

    private Store start(Cloud cloud) throws IOException {
        server = new FakeS3(cloud);
        Storage storage = server.store().open();
        io = storage.io();
        folder = storage.location().resolve("w");
        file = folder.resolve("file");
        return server.store();
    }

    @AfterEach
    void stop() {
        io.close();
        server.close();
    }

    @ParameterizedTest
    @EnumSource
    void aConditionalWriteKnowsItsOwnObjectAfterALostAnswer(Cloud cloud) throws IOException {
        start(cloud);
        io.makeFolders(folder);
        server.failNext(Fault.LOSE_ANSWER);
        assertThat(io.createIfAbsent(file, new byte[1])).isTrue();
        server.failNext(Fault.LOSE_ANSWER);
        assertThat(io.createIfAbsent(file, new byte[1])).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void aBucketThatIgnoresTheConditionIsWrittenOnlyByASingleWriter(Cloud cloud) throws IOException {
        Store store = start(cloud);
        server.ignoreConditions();

        assertThatThrownBy(() -> io.create(file)).hasMessageContainingAll(cloud.condition, "single-writer=true");
        assertThat(io.list(folder)).isEmpty();

        server.takeLog();
        try (FileIo single = store.with("single-writer", "true").open().io()) {
            assertThat(single.createIfAbsent(file, new byte[1])).isTrue();
            assertThat(single.createIfAbsent(file, new byte[2])).isFalse();
        }
        assertThat(server.takeLog()).extracting(FakeS3.Request::method).containsExactly("GET", "PUT", "GET");
    }

    @ParameterizedTest
    @EnumSource
    void filesAreListedPastOnePageAndDeletedInBatches(Cloud cloud) throws IOException {
        start(cloud);
        List<Location> files = IntStream.range(0, cloud == Cloud.GCS ? 50 : 1100)
                .mapToObj(i -> folder.resolve("a&b" + i))
                .toList();
        files.subList(files.size() - 45, files.size()).forEach(name -> io.replace(name, new byte[1]));
        assertThat(io.filesBelow(folder)).hasSize(45);
        server.takeLog();

        io.deleteAll(files);

        assertThat(server.takeLog()).hasSize(cloud == Cloud.GCS ? 50 : 2);
        assertThat(io.filesBelow(folder)).isEmpty();
    }

    @Test
    void whatABatchLeavesIsTriedAgainOrReported() throws IOException {
        start(Cloud.S3);
        List<Location> files = Stream.of("a", "b", "c").map(folder::resolve).toList();
        files.forEach(name -> io.replace(name, new byte[1]));
        server.bucket.undeletable.putAll(Map.of("w/a", "InternalError", "w/b", "AccessDenied"));

        assertThatThrownBy(() -> io.deleteAll(files))
                .hasMessageContainingAll("1 of 3", "s3://lake/w/b", "AccessDenied");
        assertThat(io.names(folder)).containsExactly("b");

        // The request itself is refused, as by a store that lacks it.
        server.failNext(Fault.DENY);
        io.deleteAll(files);
        assertThat(io.names(folder)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void anObjectOfSixGigabytesIsCopied(Cloud cloud) throws IOException {
        start(cloud);
        byte[] content = new byte[6 * 1024 + 7];
        new Random(1).nextBytes(content);
        io.replace(file, content);
        server.bucket.scale = 1 << 20;

        io.rename(file, folder.resolve("moved"));

        assertThat(io.read(folder.resolve("moved"))).isEqualTo(content);
    }

    @Test
    void aCopyThatFailsLeavesNoParts() throws IOException {
        start(Cloud.S3);
        io.replace(file, new byte[6 * 1024]);
        server.bucket.scale = 1 << 20;
        server.failNext(Fault.NONE, Fault.NONE, Fault.NONE, Fault.DENY);

        assertThatThrownBy(() -> io.copyAll(Map.of(file, folder.resolve("copy"))))
                .hasMessageContaining("AccessDenied");
        assertThat(server.openUploads()).isZero();
        assertThat(io.names(folder)).containsExactly("file");
    }

    @ParameterizedTest
    @EnumSource
    void aWrongKeyBucketOrEndpointIsNamed(Cloud cloud) throws IOException {
        Store store = start(cloud);
        assertRefused(store.with(cloud.accessKey, "another"), cloud.accessKey);
        assertRefused(store.with(cloud.secretKey, ""), cloud.secretKey);
        assertRefused(store.at(cloud.scheme + "://pond"), "bucket does not exist");
        assertRefused(store.at(cloud.scheme + "://127.0.0.1:9000/lake"), cloud.scheme + "://bucket/folder");
        assertRefused(store.with(cloud.endpoint, "http://127.0.0.1:" + Servers.freePort()), cloud.endpoint);
        server.failNext(Fault.WEB_PAGE);
        assertRefused(store, cloud.endpoint);
        if (cloud == Cloud.GCS) {
            assertRefused(store.with(cloud.secretKey, "another"), cloud.secretKey);
        }
    }

    @ParameterizedTest
    @EnumSource
    void noRedirectIsFollowed(Cloud cloud) throws IOException {
        Store store = start(cloud);
        try (FakeS3 other = new FakeS3(cloud)) {
            server.redirectNextTo(other);
            assertRefused(store, cloud.endpoint);
            assertThat(other.takeLog()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "S3, s3.session.token, s3.session-token",
        "OSS, fs.oss.securityToken, fs.oss.securityToken",
        "OBS, fs.obs.session.token, fs.obs.session.token",
        "COS, fs.cosn.userinfo.sessionToken, fs.cosn.userinfo.sessionToken"
    })
    void aSessionTokenIsSentAndNeverShown(Cloud cloud, String property, String named) throws IOException {
        Store store = start(cloud).with(property, Store.SECRET_KEY + "-token");
        server.failNext(Fault.EXPIRE_TOKEN);

        assertRefused(store, named);
        assertThat(server.takeLog().get(0).headers().getFirst("x-amz-security-token"))
                .isEqualTo(Store.SECRET_KEY + "-token");
    }

    @Test
    void aListingThatCannotGoOnFails() throws IOException {
        Store store = start(Cloud.OBS).with("fs.obs.list.version", "2");
        IntStream.range(0, 41).forEach(i -> io.replace(folder.resolve("f" + i), new byte[1]));
        try (FileIo newer = store.open().io()) {
            assertThatThrownBy(() -> newer.filesBelow(folder)).hasMessageContaining("fs.obs.list.version");
        }
    }

    private static void assertRefused(Store store, String cause) {
        assertThatThrownBy(() -> {
                    Storage storage = store.open();
                    try (FileIo refused = storage.io()) {
                        refused.list(storage.location());
                    }
                })
                .hasMessageContaining(cause)
                .satisfies(
                        failure -> assertThat(Throwables.getStackTrace(failure)).doesNotContain(Store.SECRET_KEY));
    }
}
