package dev.skiff.sql.operator.window;

import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.spill.PagedRows;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The arguments in the rows of a section that a function sees, after FILTER and without the NULLs that it skips. These
 * rows have numbers of their own, from 0.
 */
final class EligibleRows {
    private final PagedRows arguments;

    /** The first batch stays as it is while it may be the only one, unless the pages have been asked for. */
    private @Nullable Batch only;

    private boolean paged;

    /** This many rows at the start of the section are all eligible. */
    private int leading;

    /** For each later row, the number of eligible rows up to and including it. */
    private final PagedInts counts;

    EligibleRows(List<DataType> types, WindowSection section) {
        arguments = section.newRows(types);
        counts = section.newInts();
    }

    /** Takes the section's next rows, and a bit for each that is eligible; null stands for all. */
    void add(Batch rows, long @Nullable [] bits) {
        if (bits == null && !paged && only == null) {
            only = rows;
            leading = rows.size();
            return;
        }
        startPages();
        if (bits == null && counts.size() == 0) {
            leading += rows.size();
            arguments.add(rows);
            return;
        }
        int[] positions = new int[rows.size()];
        int[] upTo = new int[rows.size()];
        int count = 0;
        for (int row = 0; row < rows.size(); row++) {
            positions[count] = row;
            count += bits == null || Bits.get(bits, row) ? 1 : 0;
            upTo[row] = arguments.size() + count;
        }
        counts.add(upTo, upTo.length);
        arguments.add(rows.gather(positions, count));
    }

    int countBefore(int row) {
        return row <= leading ? row : counts.get(row - leading - 1);
    }

    PagedRows arguments() {
        startPages();
        return arguments;
    }

    /** The first argument in these eligible rows, and NULL for {@link OutputColumns#NO_ROW}. */
    Vector valuesAt(int[] rows) {
        if (only == null) {
            return arguments.gather(rows, rows.length).column(0);
        }
        if (!(only.column(0) instanceof DictionaryVector encoded
                && encoded.dictionary().size() < rows.length)) {
            return pickOrNull(only.column(0), rows);
        }
        int nullId = encoded.dictionary().size();
        VectorBuilder entries = VectorBuilder.of(encoded.type(), nullId + 1);
        entries.append(encoded.dictionary());
        entries.appendNull();
        int[] ids = new int[rows.length];
        for (int i = 0; i < ids.length; i++) {
            ids[i] = rows[i] == OutputColumns.NO_ROW ? nullId : encoded.ids()[rows[i]];
        }
        return entries.build().view(ids, ids.length);
    }

    private void startPages() {
        if (only != null) {
            arguments.add(only);
        }
        only = null;
        paged = true;
    }

    /** Values of a fixed size are copied for the NULLs too, which is faster than stopping at each. */
    private static Vector pickOrNull(Vector column, int[] rows) {
        Layout layout = column.type().layout();
        if (layout == Layout.BYTES || layout == Layout.LIST || layout == Layout.ROW) {
            return OutputColumns.pickOrNull(column.flatten(), rows, 0, rows.length);
        }
        int[] picked = new int[rows.length];
        long[] present = Bits.none(rows.length);
        for (int i = 0; i < rows.length; i++) {
            picked[i] = Math.max(0, rows[i]);
            present[i >>> 6] |= (rows[i] < 0 ? 0L : 1L) << i;
        }
        FlatVector values = column.gather(picked, picked.length).flatten();
        return values.withValidity(Bits.and(values.validity(), present, picked.length));
    }
}
