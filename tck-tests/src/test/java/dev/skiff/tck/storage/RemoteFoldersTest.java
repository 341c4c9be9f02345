package dev.skiff.tck.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.tck.Skiff;
import org.junit.jupiter.api.Test;

/** COPY INTO in both directions, with the files and the warehouse on an object store. */
class RemoteFoldersTest {
    @Test
    void anExportIsReplacedWholeAndLoadedOnce() throws Exception {
        try (FakeS3 s3 = new FakeS3();
                FileIo io = s3.store().open().io();
                Skiff skiff = s3.store().newFolder().with("fileAccess", "true").connect()) {
            String export = "COPY INTO 's3://lake/out' FROM (SELECT i, i %% 2 AS p FROM range(%d) r(i))"
                    + " FILE_FORMAT = (TYPE = PARQUET) PARTITION BY (p) OVERWRITE = TRUE";
            skiff.query(export.formatted(9));
            skiff.query(export.formatted(4));
            assertThat(io.names(new Location("s3://lake/out"))).containsExactlyInAnyOrder("p=0", "p=1", "_SUCCESS");
            assertThat(io.names(new Location("s3://lake"))).noneMatch(name -> name.startsWith(".skiff"));

            skiff.execute("CREATE TABLE t (i INT, p INT)");
            String load = "COPY INTO t FROM 's3://lake/%s' FILE_FORMAT = (TYPE = PARQUET)";
            assertThat(skiff.query(load.formatted("out/p=0")))
                    .singleElement()
                    .asString()
                    .contains("LOADED");
            assertThat(skiff.query(load.formatted("out/*/*"))).hasSize(2);
            assertThat(skiff.query("SELECT * FROM t ORDER BY i")).containsExactly("0 | 0", "1 | 1", "2 | 0", "3 | 1");

            s3.takeLog();
            assertThat(skiff.query(load.formatted("out/p=1/")))
                    .singleElement()
                    .asString()
                    .contains("SKIPPED");
            assertThat(s3.takeLog()).noneMatch(request -> request.key().endsWith(".parquet"));
            assertThat(skiff.query(load.formatted("emptied/"))).isEmpty();
        }
    }
}
