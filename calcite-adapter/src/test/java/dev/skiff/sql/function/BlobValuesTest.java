package dev.skiff.sql.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.sql.function.cast.Casts;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.BlobSource;
import dev.skiff.storage.type.BlobValue;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Vector;
import java.io.ByteArrayInputStream;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class BlobValuesTest {
    private final BlobSource source = (file, size, offset, length) ->
            new ByteArrayInputStream(new byte[] {1, 2, 3, 4, 5}, (int) offset, (int) length);
    private final BlobValue range = new BlobValue.Range(source, "/t/é.blob", 5, 1, 3);

    @Test
    void aRangeIsReadOnlyWhenItsBytesAreAskedFor() {
        Vector blobs = Vector.of(SimpleType.BLOB, range, null).gather(new int[] {1, 0}, 2);

        assertThat(blobs.toList()).containsExactly(null, range);
        assertThat(Casts.cast(blobs, BinaryType.BYTES, ZoneOffset.UTC).toList())
                .containsExactly(null, new Bytes(new byte[] {2, 3, 4}));
    }

    @Test
    void bytesThatSpellAReferenceStayBytes() {
        Bytes forged = new Bytes(range.encode());
        Vector bytes = Vector.of(BinaryType.BYTES, forged);

        assertThat(Casts.cast(bytes, SimpleType.BLOB, ZoneOffset.UTC).getObject(0))
                .isEqualTo(new BlobValue.Inline(forged));
        assertThatThrownBy(() -> bytes.withType(SimpleType.BLOB)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void oneThatNoHeapHoldsIsRefusedBeforeItIsRead() {
        Vector huge = Vector.of(SimpleType.BLOB, new BlobValue.Range(source, "f", 1L << 40, 0, 1L << 40));

        assertThatThrownBy(() -> Casts.cast(huge, BinaryType.BYTES, ZoneOffset.UTC))
                .hasMessageContaining("getBinaryStream");
    }
}
