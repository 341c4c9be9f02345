package dev.skiff.sql.function.text;

import dev.skiff.sql.function.core.Argument;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Invocation;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.number.Decimals;
import dev.skiff.storage.codec.Murmur3;
import dev.skiff.storage.codec.XxHash;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.RowVector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/** Spark's hashes of any values, bit for bit. Each value that is not NULL is hashed with the hash so far as its seed. */
public enum HashFunction implements ScalarFunction {
    HASH(
            "hash(value ANY...) INT",
            "Spark's 32-bit Murmur3 hash of the values, which passes over NULLs.",
            "hash(1) => -559580957"),
    XXHASH64("xxhash64(value ANY...) BIGINT", "The same with XXH64.", "xxhash64(1) => -6698625589789238999");

    /** Being a constant, this can be read without loading the class. */
    public static final String NAMES = " hash xxhash64 ";

    private static final long SEED = 42;

    private final Declaration declaration;

    HashFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.ENCODING, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        if (call.arguments().stream().map(Argument::type).anyMatch(HashFunction::hasMap)) {
            throw new SkiffException(
                    ErrorCode.TYPE_MISMATCH,
                    this
                            + " takes no MAP or MULTISET, since equal ones may differ in order; hash their sorted entries");
        }
        return call.compares().seesNulls().kernel(this::hashes);
    }

    private static boolean hasMap(DataType type) {
        return type.contains(TypeKind.MAP) || type.contains(TypeKind.MULTISET);
    }

    private FlatVector hashes(Invocation call) {
        long[] hashes = new long[call.size()];
        Arrays.fill(hashes, SEED);
        ByteBuffer scratch = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int argument = 0; argument < call.argumentCount(); argument++) {
            for (int row = 0; row < hashes.length; row++) {
                hashes[row] = hash(call.argument(argument), call.index(argument, row), hashes[row], scratch);
            }
        }
        return Decimals.vector(call.resultType(), hashes, null, hashes.length);
    }

    private long hash(FlatVector values, int row, long seed, ByteBuffer scratch) {
        if (values.isNull(row)) {
            return seed;
        }
        long hash = seed;
        if (values instanceof RowVector rows) {
            for (FlatVector field : rows.fields()) {
                hash = hash(field, row, hash, scratch);
            }
        } else if (values instanceof ListVector lists) {
            for (int entry = lists.start(row); entry < lists.end(row); entry++) {
                hash = hash(lists.entries(), entry, hash, scratch);
            }
        } else if (values instanceof BytesVector bytes) {
            hash = hash(bytes.data(), bytes.start(row), bytes.length(row), seed);
        } else if (values instanceof Int128Vector && values.getObject(row) instanceof BigDecimal decimal) {
            byte[] unscaled = decimal.unscaledValue().toByteArray();
            hash = hash(unscaled, 0, unscaled.length, seed);
        } else {
            hash = hash(
                    scratch.array(),
                    scratch.arrayOffset(),
                    put(values, row, scratch.clear()).position(),
                    seed);
        }
        return hash;
    }

    /** A value of four or eight bytes. Adding zero makes -0.0 into 0.0. */
    private static ByteBuffer put(FlatVector values, int row, ByteBuffer word) {
        if (values instanceof IntVector ints) {
            return word.putInt(ints.get(row));
        }
        if (values instanceof LongVector longs) {
            return word.putLong(longs.get(row));
        }
        if (values instanceof DoubleVector reals) {
            return values.type().kind() == TypeKind.FLOAT
                    ? word.putInt(Float.floatToIntBits((float) reals.get(row) + 0.0f))
                    : word.putLong(Double.doubleToLongBits(reals.get(row) + 0.0));
        }
        return values instanceof BooleanVector truths
                ? word.putInt(truths.get(row) ? 1 : 0)
                : word.putLong(
                        Timestamps.toMicros(Timestamps.asInstant(Objects.requireNonNull(values.getObject(row)))));
    }

    private long hash(byte[] bytes, int from, int length, long seed) {
        return this == HASH ? Murmur3.of(bytes, from, length, (int) seed) : XxHash.of(bytes, from, length, seed);
    }
}
