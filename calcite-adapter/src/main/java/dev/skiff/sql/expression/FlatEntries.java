package dev.skiff.sql.expression;

import dev.skiff.sql.function.core.BatchTooLarge;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a batch's lists, end to end. Lists of one row lie side by side, the shorter filled up with NULLs.
 *
 * @param columns the entries of each column of lists
 * @param offsets for each row where its entries begin, and then their number
 * @param rows for each entry its row
 * @param validity the rows in which no list is NULL; the others have no entries
 */
record FlatEntries(List<FlatVector> columns, int[] offsets, int[] rows, long @Nullable [] validity) {
    static FlatEntries of(List<Vector> inputs, int size) {
        BatchTooLarge.check(inputs, size);
        List<ListVector> lists =
                inputs.stream().map(input -> (ListVector) input.flatten()).toList();
        long[] validity = null;
        for (ListVector list : lists) {
            validity = Bits.and(validity, list.validity(), size);
        }
        int[] offsets = new int[size + 1];
        for (int row = 0; row < size; row++) {
            int length = 0;
            for (int i = 0; i < lists.size() && (validity == null || Bits.get(validity, row)); i++) {
                length = Math.max(length, lists.get(i).length(row));
            }
            offsets[row + 1] = offsets[row] + length;
        }
        int[] rows = new int[offsets[size]];
        for (int row = 0; row < size; row++) {
            Arrays.fill(rows, offsets[row], offsets[row + 1], row);
        }
        return new FlatEntries(
                lists.stream().map(list -> entries(list, offsets)).toList(), offsets, rows, validity);
    }

    private static FlatVector entries(ListVector lists, int[] offsets) {
        VectorBuilder entries = VectorBuilder.of(lists.entries().type(), offsets[lists.size()]);
        for (int row = 0; row < lists.size(); row++) {
            if (offsets[row + 1] > offsets[row]) {
                entries.appendRange(lists.entries(), lists.start(row), lists.length(row));
            }
            while (entries.size() < offsets[row + 1]) {
                entries.appendNull();
            }
        }
        return entries.build();
    }

    int rowCount() {
        return offsets.length - 1;
    }

    int length(int row) {
        return offsets[row + 1] - offsets[row];
    }

    /** The entries, and then the place of each in its list. */
    List<Vector> withPlaces() {
        int[] places = new int[rows.length];
        Arrays.setAll(places, entry -> entry - offsets[rows[entry]]);
        List<Vector> all = new ArrayList<>(columns);
        all.add(new IntVector(SimpleType.INT, places, null, places.length));
        return all;
    }

    /** Lists of the same lengths with other entries. */
    ListVector asLists(DataType type, FlatVector entries) {
        return new ListVector(type, entries.withType(((ListType) type).entryType()), offsets, validity, rowCount());
    }
}
