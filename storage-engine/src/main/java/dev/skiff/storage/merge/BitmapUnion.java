package dev.skiff.storage.merge;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64Bitmap;

/** The functions rbm32 and rbm64, over serialised Roaring bitmaps. */
final class BitmapUnion extends Combiner<Bytes> {
    private final String column;
    private final boolean wide;

    BitmapUnion(String column, boolean wide) {
        this.column = column;
        this.wide = wide;
    }

    @Override
    Bytes add(@Nullable Bytes older, Bytes newer) {
        if (older == null) {
            return newer;
        }
        ByteArrayOutputStream union = new ByteArrayOutputStream();
        try {
            if (wide) {
                uniteWide(input(older), input(newer), new DataOutputStream(union));
            } else {
                unite(input(older), input(newer), new DataOutputStream(union));
            }
        } catch (IOException | RuntimeException e) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "A value in column " + column + " is not a Roaring bitmap", e);
        }
        return new Bytes(union.toByteArray());
    }

    private static DataInput input(Bytes bytes) {
        return new DataInputStream(new ByteArrayInputStream(bytes.array()));
    }

    private static void unite(DataInput older, DataInput newer, DataOutput output) throws IOException {
        RoaringBitmap union = new RoaringBitmap();
        RoaringBitmap added = new RoaringBitmap();
        union.deserialize(older);
        added.deserialize(newer);
        union.or(added);
        union.runOptimize();
        union.serialize(output);
    }

    private static void uniteWide(DataInput older, DataInput newer, DataOutput output) throws IOException {
        Roaring64Bitmap union = new Roaring64Bitmap();
        Roaring64Bitmap added = new Roaring64Bitmap();
        union.deserialize(older);
        added.deserialize(newer);
        union.or(added);
        union.runOptimize();
        union.serialize(output);
    }
}
