package dev.skiff.tck.interop;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.ReadBuilder;

/** Paimon's reader prunes by a filter and does not apply it again, which shows what an index makes it skip. */
final class PrunedRead {
    private PrunedRead() {}

    /** Without a condition, all the rows. */
    static List<InternalRow> read(Table table, Predicate condition) throws IOException {
        ReadBuilder read = condition == null
                ? table.newReadBuilder()
                : table.newReadBuilder().withFilter(condition);
        InternalRowSerializer copier = new InternalRowSerializer(table.rowType());
        List<InternalRow> rows = new ArrayList<>();
        read.newRead().createReader(read.newScan().plan()).forEachRemaining(row -> rows.add(copier.copy(row)));
        return rows;
    }
}
