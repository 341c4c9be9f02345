package dev.skiff.sql.operator.window;

import dev.skiff.sql.spill.PagedRows;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The arguments in the rows of a section that a function sees, after FILTER and without the NULLs that it skips. These
 * rows have numbers of their own, from 0.
 */
final class EligibleRows {
    private final PagedRows arguments;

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
        return arguments;
    }
}
