package dev.skiff.storage.write;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.read.cast.StoredCasts;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.Vector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a table's columns ask of new rows: their defaults, NOT NULL, padded CHARs, and times in whole milliseconds. */
public final class InputRules {
    private static final long NANOS_PER_MILLI = 1_000_000;

    private final RowType columns;
    private final TableName table;
    private final TaskContext context;

    public InputRules(TableName table, RowType columns, TaskContext context) {
        this.table = table;
        this.columns = columns;
        this.context = context;
    }

    /** As in Paimon, a default also replaces a NULL that was asked for. */
    public Batch withDefaults(Batch rows) {
        List<Vector> filled = new ArrayList<>(rows.columns());
        for (int i = 0; i < columns.size(); i++) {
            Vector fallback = rows.column(i).mayHaveNulls()
                    ? defaultOf(columns.field(i), context.settings().zone())
                    : null;
            if (fallback != null) {
                filled.set(i, fill(rows.column(i), fallback));
            }
        }
        return new Batch(filled, rows.size());
    }

    /** Checks NOT NULL, and returns the rows as files will hold them, so that keys which are equal there are so here. */
    public Batch admit(Batch rows) {
        List<Vector> stored = new ArrayList<>(rows.columns());
        stored.replaceAll(Chars::pad);
        for (int i = 0; i < columns.size(); i++) {
            Field column = columns.field(i);
            check(rows.column(i), column.nullable(), column.name());
            if (column.type() instanceof TimeType time && time.precision() > 3) {
                LongVector nanos = (LongVector) rows.column(i).flatten();
                long[] whole = Arrays.stream(nanos.values(), 0, rows.size())
                        .map(value -> value - value % NANOS_PER_MILLI)
                        .toArray();
                stored.set(i, new LongVector(time, whole, nanos.validity(), rows.size()));
            }
        }
        return new Batch(stored, rows.size());
    }

    /** One row with the column's default, if it has one. */
    static @Nullable Vector defaultOf(Field column, ZoneId zone) {
        String text = column.defaultText();
        return text == null ? null : StoredCasts.cast(Vector.of(StringType.STRING, text), column, zone);
    }

    private static Vector fill(Vector values, Vector fallback) {
        int[] picks = new int[values.size()];
        Arrays.setAll(picks, row -> values.isNull(row) ? values.size() : row);
        return Vector.concat(values.type(), List.of(values, fallback)).gather(picks, picks.length);
    }

    private void checkVectors(ListVector vectors, int dimension, String path) {
        String subject =
                "Column '" + path + "' of " + table + " is a vector of " + dimension + " elements, and was given ";
        for (int row = 0; row < vectors.size(); row++) {
            if (vectors.length(row) != dimension) {
                throw new SkiffException(ErrorCode.INVALID_ARGUMENT, subject + vectors.length(row));
            }
            for (int entry = vectors.start(row);
                    vectors.entries().mayHaveNulls() && entry < vectors.end(row);
                    entry++) {
                if (vectors.entries().isNull(entry)) {
                    throw new SkiffException(ErrorCode.NULL_NOT_ALLOWED, subject + "NULL as one");
                }
            }
        }
    }

    private void check(Vector values, boolean nullable, String path) {
        boolean nested = values.type().kind().isNested();
        if (nullable && !nested) {
            return;
        }
        Vector present = values;
        if (values.mayHaveNulls()) {
            int[] rows = IntStream.range(0, values.size())
                    .filter(row -> !values.isNull(row))
                    .toArray();
            if (rows.length < values.size() && !nullable) {
                throw new SkiffException(
                        ErrorCode.NULL_NOT_ALLOWED,
                        "Column '" + path + "' of " + table + " is NOT NULL, and was given NULL");
            }
            present = nested && rows.length < values.size() ? values.gather(rows, rows.length) : values;
        }
        if (values.type() instanceof RowType row) {
            RowVector fields = (RowVector) present.flatten();
            for (int i = 0; i < row.size(); i++) {
                check(
                        fields.field(i),
                        row.field(i).nullable(),
                        path + "." + row.field(i).name());
            }
        } else if (nested) {
            ListVector lists = (ListVector) present.flatten();
            int from = lists.offsets()[0];
            FlatVector entries = lists.entries().slice(from, lists.offsets()[lists.size()] - from);
            if (values.type() instanceof ArrayType array) {
                if (array.isVector()) {
                    checkVectors(lists, array.dimension(), path);
                }
                check(entries, array.elementNullable(), path + ".element");
            } else {
                check(entries, true, path);
            }
        }
    }
}
