package dev.skiff.sql.function.number;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.storage.type.TypeKind;
import java.util.BitSet;

/** Single bits, and the bitmaps with which Spark counts distinct integers. */
public enum BitFunction implements ScalarFunction {
    SHIFTRIGHTUNSIGNED(
            "shiftrightunsigned(a INT, bits INT) INT; (a BIGINT, bits INT) BIGINT",
            "Shifts zeros in from the left, as Java's `>>>` does.",
            "shiftrightunsigned(-1, 28) => 15"),
    BIT_GET(
            "bit_get, getbit(a INT, position INT) INT; (a BIGINT, position INT) INT",
            "One bit, counted from 0 at the lowest.",
            "bit_get(6, 1) => 1"),
    BITMAP_BUCKET_NUMBER(
            "bitmap_bucket_number(n BIGINT) BIGINT",
            "Which bitmap of 32,768 bits holds the number; see `bitmap_construct_agg`.",
            "bitmap_bucket_number(40000) => 2"),
    BITMAP_BIT_POSITION(
            "bitmap_bit_position(n BIGINT) BIGINT", "Its place in that bitmap.", "bitmap_bit_position(40000) => 7231"),
    BITMAP_COUNT("bitmap_count(bitmap BYTES) BIGINT", "The number of bits that are set.", "bitmap_count(x'0F01') => 5");

    /** Being a constant, this can be read without loading the class. */
    public static final String NAMES =
            " shiftrightunsigned bit_get getbit bitmap_bucket_number bitmap_bit_position bitmap_count ";

    public static final int BITMAP_BITS = 32_768;

    private final Declaration declaration;

    BitFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.NUMERIC, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        return call.eachRow(
                switch (this) {
                    case SHIFTRIGHTUNSIGNED ->
                        call.kind(0) == TypeKind.INT
                                ? row -> row.integer(0) >>> row.integer(1)
                                : row -> row.bigint(0) >>> row.integer(1);
                    case BIT_GET -> BitFunction::bit;
                    case BITMAP_BUCKET_NUMBER -> row -> offset(row) / BITMAP_BITS + (row.bigint(0) > 0 ? 1 : 0);
                    case BITMAP_BIT_POSITION -> row -> Math.abs(offset(row) % BITMAP_BITS);
                    case BITMAP_COUNT ->
                        row -> (long) BitSet.valueOf(row.bytes(0)).cardinality();
                });
    }

    /** Positive numbers are counted up from 1, and the others down from 0. */
    private static long offset(Row row) {
        return row.bigint(0) > 0 ? row.bigint(0) - 1 : row.bigint(0);
    }

    private static int bit(Row row) {
        int width = row.type(0).kind() == TypeKind.INT ? Integer.SIZE : Long.SIZE;
        if (row.integer(1) < 0 || row.integer(1) >= width) {
            throw row.invalid("the position must be from 0 to " + (width - 1));
        }
        return (int) (((Number) row.value(0)).longValue() >> row.integer(1)) & 1;
    }
}
