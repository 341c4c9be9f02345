package dev.skiff.sql.hash;

import dev.skiff.sql.function.compare.Comparisons;
import dev.skiff.sql.function.time.MixedInterval;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.sort.SortedRows;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Turns keys of any types into bytes whose unsigned order is the order of the keys. Equal keys give equal bytes, and no
 * key's bytes are a proper prefix of another's. The order is SQL's, which is not that of stored keys: it has directions,
 * ignores the padding of CHAR, and takes -0.0 for 0.0.
 */
public final class NormalizedKeys {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final byte END = 0;
    private static final byte NULL_FIRST = 0;
    private static final byte VALUE = 1;
    private static final byte NULL_LAST = 2;
    private static final byte ESCAPE = 1;

    private byte[] data;
    private int used;

    private NormalizedKeys(int capacity) {
        data = new byte[capacity];
    }

    /** All the columns, ascending. */
    static BytesVector encode(Batch keys) {
        return encode(
                keys,
                IntStream.range(0, keys.columnCount())
                        .mapToObj(SortKey::ascending)
                        .toList());
    }

    public static BytesVector encode(Batch rows, List<SortKey> order) {
        return encode(rows, order, () -> {});
    }

    /** For many rows: the check runs now and then, and may throw to stop the work. */
    private static BytesVector encode(Batch rows, List<SortKey> order, Runnable check) {
        SortKey[] keys = order.toArray(SortKey[]::new);
        FlatVector[] columns = new FlatVector[keys.length];
        long expected = 32;
        for (int i = 0; i < keys.length; i++) {
            columns[i] = Chars.trim(rows.column(keys[i].column())).flatten();
            expected += expectedBytes(columns[i]);
        }
        NormalizedKeys out = new NormalizedKeys(ArraySizes.checked(expected));
        int[] offsets = new int[rows.size() + 1];
        for (int row = 0; row < rows.size(); row++) {
            for (int i = 0; i < keys.length; i++) {
                out.writeKey(columns[i], row, keys[i]);
            }
            offsets[row + 1] = out.used;
            if ((row & 0xFFFF) == 0) {
                check.run();
            }
        }
        return new BytesVector(BinaryType.BYTES, out.data, offsets, null, rows.size());
    }

    /** The numbers of the rows in sorted order. Rows with equal keys keep theirs. */
    public static int[] order(Batch rows, List<SortKey> by, TaskContext context) {
        return RowSorter.order(new Batch(sortable(rows, by, context), rows.size()), context);
    }

    /** Columns that {@link RowSorter} puts in the order of the keys, and that are equal just where the keys are. */
    public static List<Vector> sortable(Batch rows, List<SortKey> by, TaskContext context) {
        if (!context.allows(FastPath.SPECIALIZED_KEYS)) {
            return List.of(encode(rows, by, context::checkCancelled));
        }
        List<Vector> columns = new ArrayList<>();
        by.forEach(key -> addSortable(rows.column(key.column()), key.withColumn(0), columns, context));
        return columns;
    }

    private static void addSortable(Vector column, SortKey key, List<Vector> columns, TaskContext context) {
        if (hasWords(column.type())) {
            FlatVector flat = column.flatten();
            if (key.nullsFirst() && flat.validity() != null) {
                columns.add(new BooleanVector(flat.validity(), null, flat.size()));
            }
            columns.add(asWords(flat, key.descending()));
        } else if (column instanceof DictionaryVector encoded
                && encoded.dictionary().size() <= column.size() / 2) {
            columns.add(ranks(encoded.dictionary(), key, context).gather(encoded.ids(), column.size()));
        } else if (isScalar(column.type()) && !key.descending() && !(key.nullsFirst() && column.mayHaveNulls())) {
            columns.add(Chars.trim(column));
        } else {
            columns.add(encode(Batch.of(column), List.of(key), context::checkCancelled));
        }
    }

    /** For each value, the number of distinct ones before it in the order. */
    private static IntVector ranks(FlatVector values, SortKey key, TaskContext context) {
        SortedRows sorted = RowSorter.sort(sortable(Batch.of(values), List.of(key), context), values.size(), context);
        int[] ranks = new int[values.size()];
        int rank = -1;
        for (int place = 0; place < ranks.length; place++) {
            rank += sorted.startsGroup(place) ? 1 : 0;
            ranks[sorted.order()[place]] = rank;
        }
        return new IntVector(SimpleType.INT, ranks, null, ranks.length);
    }

    private static Vector asWords(FlatVector column, boolean descending) {
        if (!descending && !(column instanceof DoubleVector)) {
            return column;
        }
        long[] words = orderedWords(column);
        long[] directed = new long[column.size()];
        long flip = descending ? -1 : 0;
        for (int row = 0; row < directed.length; row++) {
            directed[row] = words[row] ^ flip;
        }
        return new LongVector(SimpleType.BIGINT, directed, column.validity(), column.size());
    }

    private static boolean isScalar(DataType type) {
        return type.layout() != Layout.LIST && type.layout() != Layout.ROW;
    }

    /** Whether {@link #orderedWords} takes values of this type. */
    public static boolean hasWords(DataType type) {
        return type.layout() == Layout.INT || type.layout() == Layout.LONG || type.layout() == Layout.DOUBLE;
    }

    /** For a column of the INT, LONG or DOUBLE layout, numbers that are ordered as its values are. */
    public static long[] orderedWords(FlatVector column) {
        if (!(column instanceof DoubleVector doubles)) {
            return RowHashes.widen(column);
        }
        long[] words = new long[column.size()];
        Arrays.setAll(words, row -> Comparisons.key(doubles.get(row)));
        return words;
    }

    private static long expectedBytes(FlatVector column) {
        long rows = column.size();
        return switch (column.type().layout()) {
            case BOOLEAN -> 2 * rows;
            case INT -> 5 * rows;
            case LONG, DOUBLE -> 9 * rows;
            case INT128, LIST, ROW -> 17 * rows;
            case BYTES -> 2 * rows + ((BytesVector) column).start(column.size()) - ((BytesVector) column).start(0);
        };
    }

    private void writeKey(FlatVector column, int row, SortKey key) {
        if (column.isNull(row)) {
            writeByte(key.nullsFirst() ? NULL_FIRST : NULL_LAST);
            return;
        }
        writeByte(VALUE);
        int start = used;
        writeValue(column, row);
        if (key.descending()) {
            for (int i = start; i < used; i++) {
                data[i] = (byte) ~data[i];
            }
        }
    }

    private void writeValue(FlatVector column, int row) {
        if (column instanceof LongVector longs) {
            writeLong(longs.get(row) ^ Long.MIN_VALUE);
        } else if (column instanceof BytesVector bytes) {
            writeBytes(bytes.data(), bytes.start(row), bytes.end(row));
        } else if (column instanceof IntVector ints) {
            reserve(Integer.BYTES);
            INTS.set(data, used, ints.get(row) ^ Integer.MIN_VALUE);
            used += Integer.BYTES;
        } else if (column instanceof DoubleVector doubles) {
            writeLong(Comparisons.key(doubles.get(row)) ^ Long.MIN_VALUE);
        } else if (column instanceof Int128Vector wide) {
            writeLong(wide.high(row) ^ Long.MIN_VALUE);
            writeLong(wide.low(row));
        } else if (column instanceof BooleanVector booleans) {
            writeByte((byte) (booleans.get(row) ? 1 : 0));
        } else if (column instanceof ListVector lists) {
            IntUnaryOperator entry = Comparisons.entriesInOrder(lists, row);
            for (int place = 0; place < lists.length(row); place++) {
                writeNested(lists.entries(), entry.applyAsInt(place));
            }
            writeByte(END);
        } else if (column.type().equals(MixedInterval.TYPE)) {
            for (long word : MixedInterval.length((RowVector) column, row)) {
                writeLong(word ^ Long.MIN_VALUE);
            }
        } else {
            for (FlatVector field : ((RowVector) column).fields()) {
                writeNested(field, row);
            }
        }
    }

    private void writeNested(FlatVector column, int row) {
        if (column.isNull(row)) {
            writeByte(NULL_LAST);
        } else {
            writeByte(VALUE);
            writeValue(column, row);
        }
    }

    /** A zero ends the value, so the bytes 0 and 1 become 1 1 and 1 2. */
    private void writeBytes(byte[] source, int from, int to) {
        reserve(to - from + 1);
        int next = from;
        while (next < to) {
            int plain = next;
            while (plain < to && (source[plain] & 0xFE) != 0) {
                plain++;
            }
            System.arraycopy(source, next, data, used, plain - next);
            used += plain - next;
            if (plain < to) {
                reserve(to - plain + 2);
                data[used++] = ESCAPE;
                data[used++] = (byte) (source[plain] + 1);
            }
            next = plain + 1;
        }
        data[used++] = END;
    }

    private void writeLong(long value) {
        reserve(Long.BYTES);
        LONGS.set(data, used, value);
        used += Long.BYTES;
    }

    private void writeByte(byte value) {
        reserve(1);
        data[used++] = value;
    }

    private void reserve(int bytes) {
        if (bytes > data.length - used) {
            data = Arrays.copyOf(data, ArraySizes.grown(data.length, (long) used + bytes));
        }
    }
}
