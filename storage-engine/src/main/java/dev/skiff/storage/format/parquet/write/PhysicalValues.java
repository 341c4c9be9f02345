package dev.skiff.storage.format.parquet.write;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.parquet.encoding.ByteSink;
import dev.skiff.storage.format.parquet.encoding.Conversions;
import dev.skiff.storage.format.parquet.encoding.HybridEncoder;
import dev.skiff.storage.format.parquet.encoding.StoredType;
import dev.skiff.storage.format.parquet.encoding.ValueBuffer;
import dev.skiff.storage.format.parquet.encoding.Words;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.format.Type;

/** The way from vectors to the physical values of {@code PaimonSchema}'s types, and from those to PLAIN bytes. */
final class PhysicalValues {
    private static final int NANOS_PER_MILLI = 1_000_000;

    private PhysicalValues() {}

    /** Appends all of a vector that has no NULL. */
    static void append(FlatVector vector, StoredType type, ValueBuffer out) {
        out.reserve(vector.size());
        if (out instanceof ValueBuffer.Ints ints) {
            toInts(vector, ints.values, out.size);
        } else if (out instanceof ValueBuffer.Longs longs) {
            toLongs(vector, type, longs.values, out.size);
        } else if (vector instanceof BytesVector bytes) {
            copyBytes(bytes, (ValueBuffer.Binaries) out);
        } else {
            toFixedLength((Int128Vector) vector, type, (ValueBuffer.Binaries) out);
        }
        out.size += vector.size();
    }

    static void writePlain(ValueBuffer values, StoredType type, ByteSink out) {
        int count = values.size;
        if (type.physical() == Type.BOOLEAN) {
            HybridEncoder.packBits(((ValueBuffer.Ints) values).values, 0, count, 1, out);
        } else if (values instanceof ValueBuffer.Ints ints) {
            view(out, values.plainBytes()).asIntBuffer().put(ints.values, 0, count);
        } else if (values instanceof ValueBuffer.Longs longs) {
            view(out, values.plainBytes()).asLongBuffer().put(longs.values, 0, count);
        } else if (type.width() > 0) {
            out.write(((ValueBuffer.Binaries) values).data, 0, count * type.width());
        } else {
            ValueBuffer.Binaries binaries = (ValueBuffer.Binaries) values;
            int position = out.extend(values.plainBytes());
            byte[] target = out.data;
            for (int i = 0; i < count; i++) {
                int length = binaries.length(i);
                Words.putInt(target, position, length);
                Words.copyPadded(binaries.data, binaries.offsets[i], target, position + 4, length);
                position += 4 + length;
            }
        }
    }

    private static ByteBuffer view(ByteSink out, long length) {
        int start = out.extend(length);
        return ByteBuffer.wrap(out.data, start, (int) length).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static void toInts(FlatVector vector, int[] out, int at) {
        int count = vector.size();
        if (vector instanceof IntVector ints) {
            System.arraycopy(ints.values(), 0, out, at, count);
        } else if (vector instanceof BooleanVector flags) {
            for (int i = 0; i < count; i++) {
                out[at + i] = flags.get(i) ? 1 : 0;
            }
        } else if (vector instanceof DoubleVector floats) {
            for (int i = 0; i < count; i++) {
                out[at + i] = Float.floatToIntBits((float) floats.get(i));
            }
        } else {
            long[] longs = ((LongVector) vector).values();
            boolean isTime = vector.type().kind() == TypeKind.TIME;
            for (int i = 0; i < count; i++) {
                out[at + i] = (int) (isTime ? longs[i] / NANOS_PER_MILLI : longs[i]);
            }
        }
    }

    private static void toLongs(FlatVector vector, StoredType type, long[] out, int at) {
        int count = vector.size();
        if (vector instanceof DoubleVector doubles) {
            for (int i = 0; i < count; i++) {
                out[at + i] = Double.doubleToLongBits(doubles.get(i));
            }
        } else if (type.natural() instanceof TimestampType timestamp && timestamp.precision() == 3) {
            long[] micros = ((LongVector) vector).values();
            for (int i = 0; i < count; i++) {
                out[at + i] = Math.floorDiv(micros[i], 1000L);
            }
        } else {
            System.arraycopy(((LongVector) vector).values(), 0, out, at, count);
        }
    }

    private static void copyBytes(BytesVector vector, ValueBuffer.Binaries out) {
        int[] offsets = vector.offsets();
        int length = offsets[vector.size()] - offsets[0];
        out.reserveBytes(length);
        int used = out.offsets[out.size];
        System.arraycopy(vector.data(), offsets[0], out.data, used, length);
        int shift = used - offsets[0];
        for (int i = 1; i <= vector.size(); i++) {
            out.offsets[out.size + i] = offsets[i] + shift;
        }
    }

    private static void toFixedLength(Int128Vector vector, StoredType type, ValueBuffer.Binaries out) {
        int width = type.width();
        out.reserveBytes((long) width * vector.size());
        int position = out.offsets[out.size];
        for (int i = 0; i < vector.size(); i++) {
            if (type.physical() == Type.INT96) {
                putJulian(vector, i, out.data, position);
            } else {
                Words.putLong(out.data, position, Long.reverseBytes(vector.high(i) << (Byte.SIZE * (16 - width))));
                Words.putLong(out.data, position + width - 8, Long.reverseBytes(vector.low(i)));
            }
            position += width;
            out.offsets[out.size + i + 1] = position;
        }
    }

    private static void putJulian(Int128Vector nanos, int row, byte[] out, int position) {
        long days;
        if (nanos.fitsLong(row)) {
            days = Math.floorDiv(nanos.low(row), Conversions.NANOS_PER_DAY);
        } else {
            BigInteger[] parts =
                    nanos.getBigInteger(row).divideAndRemainder(BigInteger.valueOf(Conversions.NANOS_PER_DAY));
            days = parts[0].longValueExact() - (parts[1].signum() < 0 ? 1 : 0);
        }
        if (days < Conversions.FIRST_INT96_DAY) {
            throw new SkiffException(
                    ErrorCode.INVALID_DATETIME, "A Parquet file cannot store a timestamp before the year -290308");
        }
        // The difference is less than a day, so it is right even where both sides have wrapped around.
        Words.putLong(out, position, nanos.low(row) - days * Conversions.NANOS_PER_DAY);
        Words.putInt(out, position + 8, Math.toIntExact(days + Conversions.JULIAN_DAY_OF_1970));
    }
}
