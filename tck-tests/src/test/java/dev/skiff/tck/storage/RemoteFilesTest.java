package dev.skiff.tck.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.tck.Skiff;
import dev.skiff.tck.storage.FakeS3.Fault;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** COPY, read_csv and read_parquet on an object store, from a warehouse on the local disk. */
class RemoteFilesTest {
    @TempDir
    Path folder;

    private FakeS3 s3;
    private FileIo io;
    private Skiff skiff;

    @BeforeEach
    void start() throws IOException, SQLException {
        s3 = new FakeS3();
        io = s3.store().with("single-writer", "true").open().io();
        // An export is no commit, so it needs no condition.
        s3.ignoreConditions();
        skiff = warehouse().with("fileAccess", "true").connect();
    }

    @AfterEach
    void stop() throws SQLException {
        skiff.close();
        io.close();
        s3.close();
    }

    @Test
    void aGlobFindsWhatItFindsOnTheDisk() throws IOException, SQLException {
        for (String name : List.of(
                "a.csv",
                "b.csv",
                "[c].csv",
                "a+b,c.csv",
                ".h.csv",
                "x/a.csv",
                "x/_SUCCESS",
                "x/_temporary/a.csv",
                "y/z/b.csv")) {
            byte[] content = ("name,n\n\"" + name + "\",1\n").getBytes(UTF_8);
            io.replace(new Location("s3://lake/in/" + name), content);
            new LocalFileIo().replace(Location.of(folder.resolve("in/" + name)), content);
        }
        for (String glob : List.of(
                "*.csv",
                "?.csv",
                "[a-b].csv",
                "[!a].csv",
                "[c].csv",
                "{a,x/a}.csv",
                "a+b,*",
                "*/*",
                "**",
                "**/b.csv",
                "*/z/*",
                "x/_temporary/*")) {
            String query = "SELECT name FROM read_csv('%s/in/" + glob + "')";
            assertThat(skiff.query(query.formatted("s3://lake")))
                    .as(glob)
                    .isEqualTo(skiff.query(query.formatted(Location.of(folder))));
        }
        s3.takeLog();
        skiff.query("SELECT * FROM read_csv('s3://lake/in/[x]/*.csv')");
        assertThat(s3.takeLog()).noneMatch(request -> request.key().matches(".*prefix=in%2F(y|x%2F_).*"));
    }

    @Test
    void foldersGiveTheirValues() throws SQLException {
        put("in/city=São Paulo/at=10%3A30/part.csv", "n\n1\n");
        skiff.execute(
                "CREATE TABLE t (n INT, city STRING, `at` STRING)",
                "COPY t FROM 's3://lake/in/*/*/*.csv'",
                "COPY t FROM 's3://lake/in/city=São Paulo/at=10%3A30/part.csv'");
        assertThat(skiff.query("SELECT * FROM t")).containsExactly("1 | São Paulo | 10:30", "1 | São Paulo | 10:30");
    }

    @ParameterizedTest
    @CsvSource({
        "s3://lake/in, is a folder",
        "s3://lake/in/b.csv, There is no file s3://lake/in/b.csv",
        "s3://lake/in/*.tsv, No file in s3://lake/in matches",
        "s3://lake/in/[a.csv, is not a glob",
        "s3://lake/in/{a.csv, is not a glob",
        "gs://la*/in/a.csv, cannot stand for a bucket",
        "s3://key:hush@lake/in/a.csv, has a password",
        "http://127.0.0.1/a.csv, is not supported",
        "s3://lake/in/a.csv, 's3://lake/in/a.csv, line 3'"
    })
    void aBadPlaceOrFileIsNamed(String place, String message) throws SQLException {
        put("in/a.csv", "n\n1\nx\n");
        skiff.execute("CREATE TABLE t (n INT)");
        assertThatThrownBy(() -> skiff.execute("COPY t FROM '" + place + "'"))
                .hasMessageContaining(message)
                .hasMessageNotContaining("hush");
    }

    @Test
    void aLargeFileStreamsBothWaysAndAFailedExportLeavesNothing() throws SQLException {
        String export =
                "COPY (SELECT i, REPEAT('x', 1000) AS s, %s AS q FROM range(20000) r(i)) TO 's3://lake/big.csv'";
        skiff.execute("SET threads = 1");
        assertThatThrownBy(() -> skiff.execute(export.formatted("1 / (19999 - i)")))
                .hasMessageContaining("zero");
        assertThat(s3.takeLog()).anyMatch(request -> request.key().contains("partNumber"));
        assertThat(s3.openUploads()).isZero();
        assertThat(io.list(new Location("s3://lake"))).isEmpty();

        skiff.execute(export.formatted("1"));
        s3.takeLog();
        s3.failNext(Fault.NONE, Fault.CUT_BODY);
        assertThat(skiff.query("SELECT COUNT(*), SUM(i) FROM read_csv('s3://lake/big.csv')"))
                .containsExactly("20000 | 199990000");
        assertThat(s3.takeLog()).hasSizeLessThan(50).allMatch(request -> request.answerBytes() <= 8 << 20);
    }

    @Test
    void everyMemberOfAGzipFileIsRead() throws IOException, SQLException {
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        for (int i = 0; i <= 8000; i++) {
            try (OutputStream member = new GZIPOutputStream(members)) {
                member.write(((i == 0 ? "n" : i) + "\n").getBytes(UTF_8));
            }
        }
        io.replace(new Location("s3://lake/a.csv.gz"), members.toByteArray());
        assertThat(skiff.query("SELECT COUNT(*) FROM read_csv('s3://lake/a.csv.gz')"))
                .containsExactly("8000");
    }

    @Test
    void aFileThatIsReplacedBetweenTwoReadsFails() {
        Location file = put("a.csv", "old");
        try (InputFile input = io.open(file, 3)) {
            input.read(0, 1);
            put("a.csv", "new");
            assertThatThrownBy(() -> input.read(1, 1)).hasMessageContaining("replaced");
        }
    }

    @Test
    void aFileIsFoundWithoutTheRightToList() {
        Location file = put("a.csv", "n\n1\n");
        s3.failNext(Fault.DENY);
        assertThat(io.status(file).orElseThrow().size()).isEqualTo(4);
    }

    @Test
    void withoutFileAccessNoRequestIsSent() throws SQLException {
        try (Skiff plain = warehouse().connect()) {
            for (String sql :
                    List.of("COPY (VALUES 1) TO 's3://lake/a.csv'", "SELECT * FROM read_parquet('s3://lake/*')")) {
                assertThatThrownBy(() -> plain.execute(sql)).hasMessageContaining("fileAccess");
            }
        }
        assertThat(s3.takeLog()).isEmpty();
    }

    private Store warehouse() {
        return s3.store().at(folder.resolve("warehouse").toString());
    }

    private Location put(String key, String text) {
        Location file = new Location("s3://lake/" + key);
        io.replace(file, text.getBytes(UTF_8));
        return file;
    }
}
