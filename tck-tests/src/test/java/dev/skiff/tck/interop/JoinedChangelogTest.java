package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.utils.CompactedChangelogPathResolver;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changelog files that are joined before their commit, as Flink does under {@code precommit-compact}. */
class JoinedChangelogTest extends SharedWarehouse {
    private static final String CHANGES = "SELECT k, v FROM t /*+ OPTIONS('incremental-between' = '1,2',"
            + " 'incremental-between-scan-mode' = 'changelog') */ ORDER BY k";

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void theyAreReadSparedAndExpired(String format) throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT PRIMARY KEY, v INT) WITH ('bucket' = '3', 'changelog-producer' = 'input',"
                        + " 'precommit-compact' = 'true', 'file.format' = '" + format + "')",
                "INSERT INTO t VALUES (0, 0)");
        Path joined = commitJoined(format);
        List<String> expected =
                IntStream.range(0, 30).mapToObj(k -> k + " | " + k * 10).toList();
        assertThat(skiff.query(CHANGES)).isEqualTo(expected);

        Files.setLastModifiedTime(joined, FileTime.fromMillis(0));
        skiff.execute("CALL sys.remove_orphan_files('default.t')");
        assertThat(skiff.query(CHANGES)).isEqualTo(expected);

        skiff.execute(
                "INSERT INTO t VALUES (0, 1)", "CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 1)");
        assertThat(joined).doesNotExist();
        assertThat(agreedRows("t")).hasSize(30);
    }

    private Path commitJoined(String format) throws Exception {
        BatchWriteBuilder builder = paimon.table("t").newBatchWriteBuilder();
        try (BatchTableWrite write = builder.newWrite();
                BatchTableCommit commit = builder.newCommit()) {
            for (int k = 0; k < 30; k++) {
                write.write(GenericRow.of(k, k * 10));
            }
            List<CommitMessage> messages = new ArrayList<>();
            String stem = null;
            Path joined = null;
            for (CommitMessage message : write.prepareCommit()) {
                DataIncrement files = ((CommitMessageImpl) message).newFilesIncrement();
                DataFileMeta changelog = files.changelogFiles().get(0);
                Path bucket = paimon.warehouse().resolve("default.db/t/bucket-" + message.bucket());
                String place = "";
                if (joined == null) {
                    stem = "compacted-changelog-" + UUID.randomUUID() + "$" + message.bucket() + "-"
                            + changelog.fileSize();
                    joined = Files.createFile(bucket.resolve(stem + ".cc-" + format));
                } else {
                    place = "-" + Files.size(joined) + "-" + changelog.fileSize();
                }
                String name = stem + place + ".cc-" + format;
                assertThat(CompactedChangelogPathResolver.resolveCompactedChangelogPath(new org.apache.paimon.fs.Path(
                                bucket.resolve(name).toString())))
                        .hasToString(joined.toString());
                Files.write(
                        joined, Files.readAllBytes(bucket.resolve(changelog.fileName())), StandardOpenOption.APPEND);
                Files.delete(bucket.resolve(changelog.fileName()));
                messages.add(new CommitMessageImpl(
                        message.partition(),
                        message.bucket(),
                        message.totalBuckets(),
                        new DataIncrement(files.newFiles(), List.of(), List.of(changelog.rename(name))),
                        CompactIncrement.emptyIncrement()));
            }
            assertThat(messages).hasSize(3);
            commit.commit(messages);
            return joined;
        }
    }
}
