package dev.skiff.storage.format.orc;

import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.RowRanges;
import dev.skiff.storage.task.MemoryPool;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.OrcIndex;
import org.apache.orc.impl.PositionProvider;
import org.apache.orc.impl.RecordReaderImpl;
import org.apache.orc.impl.reader.StripePlanner;
import org.apache.orc.impl.reader.tree.TypeReader;
import org.apache.orc.impl.reader.tree.TypeReader.ReadPhase;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** Moves forwards through one top-level column. ORC fetches all that it will decode at once, so it gets a stripe in parts. */
final class OrcColumnCursor {
    private final StripeSource source;
    private final List<Stripe> stripes;
    private final TypeDescription column;
    private final List<RowRange> wanted;
    private final long maxBytes;
    private final MemoryPool.Reservation memory;
    private final VectorizedRowBatch batch;

    private int stripeIndex = -1;
    private long nextRow;
    private @Nullable Fetched fetched;

    /** Some groups of a stripe, ready to be decoded. A stripe of one group needs no index. */
    private record Fetched(
            TypeReader decoder, boolean[] groups, @Nullable OrcIndex index) {}

    /** The limit is for the stored bytes of all the file's columns, in the rows that are fetched together. */
    OrcColumnCursor(
            StripeSource source,
            List<Stripe> stripes,
            TypeDescription column,
            List<RowRange> wanted,
            long maxBytes,
            MemoryPool.Reservation memory) {
        this.source = source;
        this.stripes = stripes;
        this.column = column;
        this.wanted = wanted;
        this.maxBytes = maxBytes;
        this.memory = memory;
        batch = TypeDescription.createStruct().addField("only", column.clone()).createRowBatchV2();
    }

    ColumnVector vector() {
        return batch.cols[0];
    }

    /** Fills the {@link #vector} from the row on, and returns how many rows that are. */
    int load(long row) throws IOException {
        while (stripeIndex < 0 || row >= stripes.get(stripeIndex).endRow()) {
            stripeIndex++;
            fetched = null;
        }
        Stripe stripe = stripes.get(stripeIndex);
        int group = stripe.groupOf(row);
        RowRange groupRows = stripe.rowsOf(group);
        Fetched current = fetched;
        if (current == null || !current.groups()[group]) {
            current = fetch(stripe, group);
            fetched = current;
            seek(current, group, groupRows.start());
        } else if (nextRow < groupRows.start()) {
            seek(current, group, groupRows.start());
        }
        if (row > nextRow) {
            current.decoder().skipRows(row - nextRow, ReadPhase.ALL);
        }
        int count = (int) Math.min(batch.getMaxSize(), groupRows.end() - row);
        vector().reset();
        current.decoder().nextVector(vector(), null, count, batch, ReadPhase.ALL);
        nextRow = row + count;
        return count;
    }

    private Fetched fetch(Stripe stripe, int firstGroup) throws IOException {
        long groupBytes = stripe.stored().getDataLength() / stripe.groupCount() + 1;
        int lastGroup = (int) Math.min(stripe.groupCount() - 1, firstGroup + maxBytes / groupBytes);
        // Until it is fetched, the column is taken to be as large as its siblings.
        long columnBytes = groupBytes / column.getParent().getChildren().size();
        while (lastGroup > firstGroup && !memory.tryResize(columnBytes * (lastGroup - firstGroup + 1))) {
            lastGroup = (firstGroup + lastGroup) >>> 1;
        }
        RowRange window = new RowRange(
                stripe.rowsOf(firstGroup).start(), stripe.rowsOf(lastGroup).end());
        boolean[] groups = new boolean[stripe.groupCount()];
        groups[firstGroup] = true;
        for (RowRange range : RowRanges.intersection(wanted, List.of(window))) {
            Arrays.fill(groups, stripe.groupOf(range.start()), stripe.groupOf(range.end() - 1) + 1, true);
        }
        StripePlanner planner = source.open(stripe, List.of(column));
        OrcIndex index = groups.length == 1 ? null : planner.readRowIndex(null, null);
        memory.resize(source.heapBytes(planner.readData(index, groups, false, ReadPhase.ALL), column));
        TypeReader decoder = source.decoderOf(column);
        decoder.startStripe(planner, ReadPhase.ALL);
        return new Fetched(decoder, groups, index);
    }

    private void seek(Fetched current, int group, long firstRow) throws IOException {
        nextRow = firstRow;
        OrcIndex index = current.index();
        if (index != null && group > 0) {
            OrcProto.RowIndex[] entries = index.getRowGroupIndex();
            PositionProvider[] positions = new PositionProvider[entries.length];
            for (int id = column.getId(); id <= column.getMaximumId(); id++) {
                positions[id] = new RecordReaderImpl.PositionProviderImpl(entries[id].getEntry(group));
            }
            current.decoder().seek(positions, ReadPhase.ALL);
        }
    }
}
