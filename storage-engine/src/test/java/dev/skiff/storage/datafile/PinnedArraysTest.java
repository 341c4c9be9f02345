package dev.skiff.storage.datafile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileFormat;
import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.LongVector;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JVM logs each collection that it has to put off because native code has pinned an array. */
class PinnedArraysTest {
    private static final List<String> FILES = List.of(
            "parquet zstd",
            "parquet gzip",
            "avro zstd",
            "avro deflate",
            "avro snappy",
            "orc zstd",
            "orc zlib",
            "orc snappy",
            "orc lz4");

    @Test
    void noCollectionIsPutOffWhileFilesAreWrittenAndRead(@TempDir Path folder) throws Exception {
        Process host = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Xlog:gc+jni=debug",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Host.class.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();
        String log = new String(host.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(host.waitFor()).as(log).isZero();
        List<String> watched = List.of(log.split("<<", -1));
        assertThat(watched).hasSize(1 + 2 * FILES.size());
        assertThat(watched.stream().skip(1).map(part -> part.substring(0, part.indexOf(">>"))))
                .noneMatch(part -> part.contains("_needs_gc"));
    }

    static final class Host {
        private static final RowType TYPE = RowType.of(new Field("n", SimpleType.BIGINT, false));
        private static final int ROWS = 300_000;

        private Host() {}

        public static void main(String[] args) {
            long[] values = new Random(1).longs(ROWS, 0, 1L << 40).toArray();
            Batch rows = new Batch(List.of(new LongVector(SimpleType.BIGINT, values, null, ROWS)), ROWS);
            for (String kind : FILES) {
                String format = kind.substring(0, kind.indexOf(' '));
                String codec = kind.substring(kind.indexOf(' ') + 1);
                // Loading classes from jars pins arrays too, so that is done first.
                StoredFile loaded = StoredFile.write(Path.of(args[0]), format, codec, Map.of(), TYPE, rows);
                loaded.readAll();
                Location file = Location.of(Path.of(args[0], codec + "." + format));
                try (DataFileWriter writer = FileFormats.named(
                                format, Map.of("parquet.block.row.count.limit", "100000"))
                        .create(StoredFile.IO, file, TYPE, new FileFormat.Compression(codec, 1), StoredFile.CONTEXT)) {
                    watch("writing " + kind, () -> writer.write(rows));
                }
                watch("reading " + kind, loaded::readAll);
            }
        }

        private static void watch(String name, Runnable work) {
            System.out.println("<<" + name);
            CompletableFuture<Void> running = CompletableFuture.runAsync(work);
            while (!running.isDone()) {
                LockSupport.parkNanos(3_000_000);
                System.gc();
            }
            running.join();
            System.out.println(">>");
        }
    }
}
