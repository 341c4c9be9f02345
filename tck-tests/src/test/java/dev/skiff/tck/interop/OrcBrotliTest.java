package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.impl.OrcCodecPool;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrcBrotliTest {
    /** The self-contained jar lacks the native library of ORC's own codec. */
    @Test
    void aFileIsReadWithoutOrcsCodec(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("squares.orc");
        TypeDescription schema = TypeDescription.fromString("struct<n:bigint>");
        try (Writer writer = OrcFile.createWriter(
                new org.apache.hadoop.fs.Path(file.toUri()),
                OrcFile.writerOptions(new Configuration()).setSchema(schema).compress(CompressionKind.BROTLI))) {
            VectorizedRowBatch batch = schema.createRowBatch(5000);
            for (; batch.size < 5000; batch.size++) {
                ((LongColumnVector) batch.cols[0]).vector[batch.size] = batch.size * batch.size % 70;
            }
            writer.addRowBatch(batch);
        }
        OrcCodecPool.clear();

        assertThat(DataFiles.read(file, RowType.of(new Field("n", SimpleType.BIGINT)), Map.of())
                        .rows())
                .isEqualTo(LongStream.range(0, 5000)
                        .mapToObj(n -> List.of(n * n % 70))
                        .toList());
        assertThat(OrcCodecPool.getPoolSize(CompressionKind.BROTLI)).isZero();
    }
}
