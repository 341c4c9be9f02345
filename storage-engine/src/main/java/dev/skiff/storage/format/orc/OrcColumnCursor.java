package dev.skiff.storage.format.orc;

import dev.skiff.storage.format.RowRange;
import java.io.IOException;
import java.util.List;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.OrcIndex;
import org.apache.orc.impl.PositionProvider;
import org.apache.orc.impl.RecordReaderImpl;
import org.apache.orc.impl.reader.tree.TypeReader;
import org.apache.orc.impl.reader.tree.TypeReader.ReadPhase;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** Moves forwards through one top-level column. */
final class OrcColumnCursor {
    private final StripeSource source;
    private final List<Stripe> stripes;
    private final TypeDescription column;
    private final StripeFetcher fetcher;
    private final VectorizedRowBatch batch;

    private int stripeIndex = -1;
    private long nextRow;
    private @Nullable Fetched fetched;

    private record Fetched(StripeFetcher.Part part, TypeReader decoder) {}

    OrcColumnCursor(StripeSource source, List<Stripe> stripes, TypeDescription column, StripeFetcher fetcher) {
        this.source = source;
        this.stripes = stripes;
        this.column = column;
        this.fetcher = fetcher;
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
        if (current == null || !current.part().has(stripe, group)) {
            current = new Fetched(fetcher.partWith(stripe, group), source.decoderOf(column));
            current.decoder().startStripe(current.part().streams(), ReadPhase.ALL);
            fetched = current;
            nextRow = stripe.firstRow();
        }
        if (nextRow < groupRows.start()) {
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

    private void seek(Fetched current, int group, long firstRow) throws IOException {
        OrcIndex index = current.part().index();
        if (index != null) {
            nextRow = firstRow;
            OrcProto.RowIndex[] entries = index.getRowGroupIndex();
            PositionProvider[] positions = new PositionProvider[entries.length];
            for (int id = column.getId(); id <= column.getMaximumId(); id++) {
                positions[id] = new RecordReaderImpl.PositionProviderImpl(entries[id].getEntry(group));
            }
            current.decoder().seek(positions, ReadPhase.ALL);
        }
    }
}
