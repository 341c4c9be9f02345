package dev.skiff.storage.format.parquet.read;

import dev.skiff.storage.format.MeteredInput;
import dev.skiff.storage.format.MeteredInput.Span;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.RowRanges;
import dev.skiff.storage.format.parquet.meta.Footer;
import dev.skiff.storage.format.parquet.meta.LeafChunk;
import dev.skiff.storage.format.parquet.meta.PageLocations;
import dev.skiff.storage.format.parquet.meta.SchemaNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Saves a remote file's columns from each waiting for its own first request. When one of them enters a row group, the
 * beginnings of all are fetched at once, and neighbours in one request.
 */
final class Prefetcher {
    private static final int SCAN_GAP_BYTES = 1024;

    /** A lookup of a page or two is all latency, so it may as well fetch what lies between its pages. */
    private static final int LOOKUP_GAP_BYTES = 1 << 20;

    private static final int MAX_LOOKUP_BYTES = 16 << 20;
    private static final int LOOKUP_ROWS = 40_000;

    private final MeteredInput file;
    private final Footer footer;
    private final List<RowRange> wanted;
    private final int maxBytesPerLeaf;
    private final boolean isLookup;
    private final List<SchemaNode.Leaf> leaves = new ArrayList<>();
    private long fetchedUpToRow;

    Prefetcher(MeteredInput file, Footer footer, List<RowRange> wanted, int maxBytesPerLeaf, boolean isLookup) {
        this.isLookup = isLookup;
        this.file = file;
        this.footer = footer;
        this.wanted = wanted;
        this.maxBytesPerLeaf = maxBytesPerLeaf;
    }

    void add(SchemaNode.Leaf leaf) {
        leaves.add(leaf);
    }

    void enterRowGroupAt(long row) {
        if (row < fetchedUpToRow || !file.location().isRemote()) {
            return;
        }
        List<LeafChunk> chunks =
                leaves.stream().map(leaf -> footer.chunkWith(row, leaf)).toList();
        LeafChunk first = chunks.get(0);
        fetchedUpToRow = first.endRow;
        List<RowRange> rows = RowRanges.intersection(wanted, List.of(new RowRange(row, first.endRow)));
        List<Span> indexes = chunks.stream()
                .filter(chunk -> !chunk.isSmall())
                .flatMap(chunk -> chunk.unloadedLocations().stream())
                .toList();
        file.prefetch(indexes, LOOKUP_GAP_BYTES);
        List<Span> spans = new ArrayList<>();
        chunks.forEach(chunk -> addSpans(chunk, rows, spans));
        long asked = wanted.stream().mapToLong(RowRange::length).sum();
        file.prefetch(
                spans,
                isLookup && asked <= LOOKUP_ROWS && asked < footer.rowCount() ? lookupGap(spans) : SCAN_GAP_BYTES);
    }

    /** The gap that leaves two requests, whatever the number of columns, unless those would fetch too much. */
    private static int lookupGap(List<Span> spans) {
        List<Span> ordered =
                spans.stream().sorted(Comparator.comparingLong(Span::start)).toList();
        if (ordered.size() <= 2) {
            return LOOKUP_GAP_BYTES;
        }
        long[] gaps = IntStream.range(1, ordered.size())
                .mapToLong(i -> ordered.get(i).start() - ordered.get(i - 1).end())
                .sorted()
                .toArray();
        long fetched = ordered.get(ordered.size() - 1).end() - ordered.get(0).start() - gaps[gaps.length - 1];
        return fetched > MAX_LOOKUP_BYTES ? LOOKUP_GAP_BYTES : (int) Math.max(LOOKUP_GAP_BYTES, gaps[gaps.length - 2]);
    }

    private void addSpans(LeafChunk chunk, List<RowRange> rows, List<Span> spans) {
        PageLocations pages = chunk.isSmall() ? null : chunk.locations(file);
        if (pages == null) {
            spans.add(new Span(chunk.start, Math.min(chunk.end, chunk.start + maxBytesPerLeaf)));
            return;
        }
        long room = maxBytesPerLeaf;
        for (int i = 0; i < rows.size() && room > 0; i++) {
            int page = pages.pageWith(rows.get(i).start());
            if (i == 0 && (page == 0 || chunk.isAllDictionary())) {
                spans.add(new Span(chunk.start, pages.start(0)));
            }
            long end = Math.min(pages.end(pages.pageWith(rows.get(i).end() - 1)), pages.start(page) + room);
            spans.add(new Span(pages.start(page), end));
            room -= end - pages.start(page);
        }
    }
}
