package dev.skiff.storage.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BlockCodecTest {
    private static final int LARGE = 2 * NativeRoom.BUFFER_BYTES + 17;

    @ParameterizedTest
    @EnumSource(names = "BROTLI", mode = EnumSource.Mode.EXCLUDE)
    void blocksOfAnySizeComeBack(BlockCodec codec) {
        for (int size : List.of(0, 1, 5000, NativeRoom.BUFFER_BYTES, LARGE)) {
            for (int variety : List.of(1, 256)) {
                byte[] plain = bytes(size, variety);
                byte[] stored = compress(codec, plain);
                byte[] back = new byte[size + 3];
                assertThat(codec.decompress(stored, 0, stored.length, back, 3, size))
                        .isEqualTo(size);
                assertThat(Arrays.mismatch(back, 3, size + 3, plain, 0, size)).isEqualTo(-1);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ZSTD", "CHECKED_ZSTD", "GZIP", "DEFLATE"})
    void aBlockThatIsCutOffOrTooLongFailsAndSpoilsNoOther(BlockCodec codec) {
        byte[] plain = bytes(50_000, 7);
        byte[] stored = compress(codec, plain);
        byte[] back = new byte[plain.length];
        assertThatThrownBy(() -> codec.decompress(stored, 0, stored.length - 9, back, 0, back.length))
                .isInstanceOf(RuntimeException.class);
        assertThatThrownBy(() -> codec.decompress(stored, 0, stored.length, back, 0, back.length - 1))
                .hasMessageContaining("more bytes");
        codec.decompress(stored, 0, stored.length, back, 0, back.length);
        assertThat(back).isEqualTo(plain);
    }

    @Test
    void theLibraryAndWeReadEachOthersZstd() {
        byte[] plain = bytes(LARGE, 100);
        byte[] ours = compress(BlockCodec.ZSTD, plain);
        assertThat(Zstd.getFrameContentSize(ours)).isEqualTo(LARGE);
        assertThat(Zstd.decompress(ours, LARGE)).isEqualTo(plain);
        byte[] theirs = Zstd.compress(plain, 1);
        assertThat(Zstandard.decompress(theirs, 0, theirs.length, LARGE)).isEqualTo(plain);
    }

    @Test
    void gzipFilesMayBeJoined() throws IOException {
        byte[] plain = bytes(200_000, 50);
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        try (OutputStream first = new GZIPOutputStream(joined)) {
            first.write(plain, 0, 1000);
        }
        try (OutputStream second = Zlib.gzip(joined)) {
            second.write(plain, 1000, plain.length - 1000);
        }
        try (InputStream ours = Zlib.gunzip(new ByteArrayInputStream(joined.toByteArray()));
                InputStream theirs = new GZIPInputStream(new ByteArrayInputStream(joined.toByteArray()))) {
            assertThat(ours.readAllBytes()).isEqualTo(plain);
            assertThat(theirs.readAllBytes()).isEqualTo(plain);
        }
    }

    @Test
    void manyThreadsShareFewBuffers() throws Exception {
        byte[] plain = bytes(200_000, 50);
        int rooms = 2 * Runtime.getRuntime().availableProcessors();
        long before = directBytes();
        List<FutureTask<byte[]>> jobs = Stream.generate(() -> new FutureTask<>(() -> compress(BlockCodec.GZIP, plain)))
                .limit(8L * rooms)
                .toList();
        jobs.forEach(job -> new Thread(job).start());
        for (FutureTask<byte[]> job : jobs) {
            assertThat(job.get()).isEqualTo(jobs.get(0).get());
        }
        assertThat(directBytes() - before).isLessThanOrEqualTo((rooms + 1) * 2L * NativeRoom.BUFFER_BYTES);
    }

    private static long directBytes() {
        return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .mapToLong(BufferPoolMXBean::getTotalCapacity)
                .sum();
    }

    private static byte[] compress(BlockCodec codec, byte[] plain) {
        byte[] stored = new byte[BlockCodec.mostCompressedBytes(plain.length)];
        return Arrays.copyOf(stored, codec.compress(plain, 0, plain.length, 1, stored));
    }

    private static byte[] bytes(int size, int variety) {
        Random random = new Random(size);
        byte[] bytes = new byte[size];
        for (int i = 0; i < size; i++) {
            bytes[i] = (byte) random.nextInt(variety);
        }
        return bytes;
    }
}
