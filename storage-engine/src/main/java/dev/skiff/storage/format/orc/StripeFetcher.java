package dev.skiff.storage.format.orc;

import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.RowRanges;
import dev.skiff.storage.task.MemoryPool;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.OrcIndex;
import org.apache.orc.impl.reader.StripePlanner;
import org.apache.orc.impl.reader.tree.TypeReader.ReadPhase;
import org.jspecify.annotations.Nullable;

/** Fetches some columns together. ORC wants at once all that it will decode, so it gets a stripe in parts. */
final class StripeFetcher {
    private final StripeSource source;
    private final List<TypeDescription> columns;
    private final List<RowRange> wanted;
    private final long maxBytes;
    private final MemoryPool.Reservation memory;

    /** The newest, and the one before it for as long as a column may have yet to read its last rows. */
    private final Deque<Part> parts = new ArrayDeque<>();

    /**
     * Some groups of a stripe, ready to be decoded.
     *
     * @param index null if the stripe is read from its start, and rows are passed over by decoding
     */
    record Part(
            Stripe stripe,
            boolean[] groups,
            StripePlanner streams,
            @Nullable OrcIndex index,
            long heapBytes) {
        boolean has(Stripe other, int group) {
            return stripe == other && groups[group];
        }
    }

    /** The limit is for the stored bytes of all the file's columns, in the rows that are fetched together. */
    StripeFetcher(
            StripeSource source,
            List<TypeDescription> columns,
            List<RowRange> wanted,
            long maxBytes,
            MemoryPool.Reservation memory) {
        this.source = source;
        this.columns = columns;
        this.wanted = wanted;
        this.maxBytes = maxBytes;
        this.memory = memory;
    }

    /** A part whose streams of the asking column are still unread, since a column never asks for one that it has. */
    Part partWith(Stripe stripe, int group) throws IOException {
        for (Part part : parts) {
            if (part.has(stripe, group)) {
                return part;
            }
        }
        while (parts.size() >= Math.min(2, columns.size())) {
            parts.removeFirst();
        }
        long kept = parts.stream().mapToLong(Part::heapBytes).sum();
        Part part = fetch(stripe, group, kept);
        memory.resize(kept + part.heapBytes());
        parts.add(part);
        return part;
    }

    private Part fetch(Stripe stripe, int firstGroup, long keptBytes) throws IOException {
        long groupBytes = stripe.stored().getDataLength() / stripe.groupCount() + 1;
        int lastGroup = (int) Math.min(stripe.groupCount() - 1, firstGroup + maxBytes / groupBytes);
        // Until they are fetched, the columns are taken to be as large as their siblings.
        long columnBytes = groupBytes
                * columns.size()
                / columns.get(0).getParent().getChildren().size();
        while (lastGroup > firstGroup && !memory.tryResize(keptBytes + columnBytes * (lastGroup - firstGroup + 1))) {
            lastGroup = (firstGroup + lastGroup) >>> 1;
        }
        RowRange window = new RowRange(
                stripe.rowsOf(firstGroup).start(), stripe.rowsOf(lastGroup).end());
        boolean[] groups = new boolean[stripe.groupCount()];
        groups[firstGroup] = true;
        for (RowRange range : RowRanges.intersection(wanted, List.of(window))) {
            Arrays.fill(groups, stripe.groupOf(range.start()), stripe.groupOf(range.end() - 1) + 1, true);
        }
        // On a remote store the index costs a request, which is more than decoding the rows that it would pass over.
        boolean isWhole = IntStream.range(0, groups.length).allMatch(group -> groups[group]);
        StripePlanner streams = source.open(stripe, columns);
        OrcIndex index = groups.length == 1 || (isWhole && source.isRemote()) ? null : streams.readRowIndex(null, null);
        return new Part(
                stripe,
                groups,
                streams,
                index,
                source.heapBytes(streams.readData(index, groups, false, ReadPhase.ALL), columns));
    }
}
