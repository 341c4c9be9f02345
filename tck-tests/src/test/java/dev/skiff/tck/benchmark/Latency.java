package dev.skiff.tck.benchmark;

import dev.skiff.tck.Skiff;
import dev.skiff.tck.storage.FakeS3;
import dev.skiff.tck.storage.Store;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** A scan of many files on an S3 that takes its time over each request, beside the same scan with one request at a time, and ORC beside Parquet. */
final class Latency {
    private static final int FILES = 200;
    private static final int ROWS_PER_FILE = 20_000;
    private static final Duration PER_REQUEST = Duration.ofMillis(30);

    private Latency() {}

    static void measure() throws Exception {
        try (FakeS3 s3 = new FakeS3()) {
            Store store = s3.store().newFolder();
            try (Skiff skiff = store.connect()) {
                for (String format : List.of("parquet", "orc")) {
                    skiff.execute(
                            "CREATE TABLE %s (id BIGINT, amount BIGINT, p INT) PARTITIONED BY (p) WITH ('file.format' = '%<s')"
                                    .formatted(format),
                            "INSERT INTO %s SELECT i, i * 2654435761 %% 1000000007, i / %d FROM range(%d) r(i)"
                                    .formatted(format, ROWS_PER_FILE, FILES * ROWS_PER_FILE));
                }
            }
            s3.delay(PER_REQUEST);
            Race.of(() -> scan(store, "parquet"), () -> scanSerially(s3, store), List::equals)
                    .print("latency, " + FILES + " files", "one request at a time");
            Race.of(() -> scan(store, "orc"), () -> scan(store, "parquet"), List::equals)
                    .print("latency, ORC", "Parquet");
        }
    }

    private static List<String> scanSerially(FakeS3 s3, Store store) throws SQLException {
        s3.takeMostInFlight();
        List<String> answer = scan(store.with("threads", "1"), "parquet");
        int most = s3.takeMostInFlight();
        if (most != 1) {
            throw new IllegalStateException("One thread had " + most + " requests in flight");
        }
        return answer;
    }

    /** On a new connection, so that the manifests and footers are fetched too. */
    private static List<String> scan(Store store, String table) throws SQLException {
        try (Skiff skiff = store.connect()) {
            return skiff.query("SELECT count(*), sum(id), sum(amount) FROM " + table);
        }
    }
}
