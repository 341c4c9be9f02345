package dev.skiff.storage.format.orc;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.RowRanges;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ReaderImpl;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** Moves forwards through one top-level column. ORC fetches all that it will read of a stripe at once, so it gets a part at a time. */
final class ColumnCursor implements AutoCloseable {
    private final ReaderImpl file;
    private final List<Stripe> stripes;
    private final int position;
    private final List<RowRange> wanted;
    private final long maxBytes;
    private final boolean[] included;
    private final VectorizedRowBatch batch;

    private int stripeIndex;
    private boolean[] openGroups = new boolean[0];
    private @Nullable RecordReader rows;

    /** The limit is for the stored bytes of all the file's columns, in the rows that are fetched together. */
    ColumnCursor(ReaderImpl file, List<Stripe> stripes, int position, List<RowRange> wanted, long maxBytes) {
        this.file = file;
        this.stripes = stripes;
        this.position = position;
        this.wanted = wanted;
        this.maxBytes = maxBytes;
        TypeDescription column = file.getSchema().getChildren().get(position);
        included = Stripe.include(file.getSchema(), List.of(column));
        batch = new VectorizedRowBatch(file.getSchema().getChildren().size());
        batch.cols[position] =
                TypeDescription.createStruct().addField("only", column.clone()).createRowBatchV2().cols[0];
    }

    ColumnVector vector() {
        return batch.cols[position];
    }

    int size() {
        return batch.size;
    }

    /** Fills the {@link #vector}, and returns the first of its rows. */
    long loadBatchWith(long row) {
        while (row >= stripes.get(stripeIndex).endRow()) {
            stripeIndex++;
            close();
        }
        Stripe stripe = stripes.get(stripeIndex);
        int group = stripe.groupOf(row);
        try {
            RecordReader reader = rows != null && openGroups[group] ? rows : open(stripe, group);
            if (stripe.groupOf(reader.getRowNumber()) < group) {
                reader.seekToRow(stripe.rowsOf(group).start());
            }
            long firstRow;
            do {
                firstRow = reader.getRowNumber();
                Corruption.check(reader.nextBatch(batch), "a stripe ends before its rows do");
            } while (firstRow + batch.size <= row);
            return firstRow;
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "the column `" + file.getSchema().getFieldNames().get(position) + "` cannot be decoded", e);
        }
    }

    @Override
    public void close() {
        RecordReader open = rows;
        rows = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private RecordReader open(Stripe stripe, int firstGroup) throws IOException {
        close();
        long affordable = maxBytes / (stripe.stored().getDataLength() / stripe.groupCount() + 1);
        int lastGroup = (int) Math.min(stripe.groupCount() - 1, firstGroup + affordable);
        RowRange window = new RowRange(
                stripe.rowsOf(firstGroup).start(), stripe.rowsOf(lastGroup).end());
        openGroups = new boolean[stripe.groupCount()];
        openGroups[firstGroup] = true;
        for (RowRange range : RowRanges.intersection(wanted, List.of(window))) {
            Arrays.fill(openGroups, stripe.groupOf(range.start()), stripe.groupOf(range.end() - 1) + 1, true);
        }
        rows = stripe.open(file, included, openGroups);
        return rows;
    }
}
