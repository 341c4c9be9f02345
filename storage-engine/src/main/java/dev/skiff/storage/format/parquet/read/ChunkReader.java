package dev.skiff.storage.format.parquet.read;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.parquet.encoding.ByteSource;
import dev.skiff.storage.format.parquet.encoding.Dictionary;
import dev.skiff.storage.format.parquet.meta.LeafChunk;
import dev.skiff.storage.format.parquet.meta.PageLocations;
import dev.skiff.storage.format.parquet.meta.Thrift;
import dev.skiff.storage.vector.FlatVector;
import java.util.List;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Finds and fetches the pages of one chunk, forwards: by the offset index if there is one, or else from header to header. */
final class ChunkReader {

    private static final int USUAL_HEADER_BYTES = 512;
    private static final int MAX_HEADER_BYTES = 64 << 20;

    private final LeafInput input;
    private final LeafChunk chunk;
    private final PageDecoder decoder;
    private final @Nullable PageLocations locations;
    private @Nullable Dictionary dictionary;

    private long position;
    private int nextPage;
    private long entriesPassed;
    private int nextRange;
    private long readAheadLimit;

    /** A page's header, and where its body starts. */
    private record Stored(PageHeader header, long start) {
        long end() {
            return start + header.getCompressed_page_size();
        }
    }

    ChunkReader(LeafInput input, LeafChunk chunk) {
        this.input = input;
        this.chunk = chunk;
        decoder = new PageDecoder(chunk, input.decompressor());
        locations = chunk.isSmall() ? null : chunk.locations(input.file());
        position = chunk.start;
        readAheadLimit = locations == null ? chunk.end : 0;
    }

    LeafChunk chunk() {
        return chunk;
    }

    /** Whether each page is known to hold whole rows. */
    boolean pagesEndWithRows() {
        return locations != null || chunk.leaf.levels().repetition() == 0;
    }

    boolean isKnownBeyondLoadedPages(long row) {
        if (locations != null) {
            return row >= locations.firstRow(nextPage);
        }
        return pagesEndWithRows() && row >= chunk.firstRow + entriesPassed;
    }

    /**
     * Passes over the pages that end before a row for which {@link #isKnownBeyondLoadedPages} holds.
     *
     * @return the first row of the page that comes next
     */
    long seek(long row) {
        if (locations != null) {
            nextPage = locations.pageWith(row);
            return locations.firstRow(nextPage);
        }
        while (true) {
            Stored page = nextDataPage();
            if (page == null || chunk.firstRow + entriesPassed + decoder.entries(page.header()) > row) {
                return chunk.firstRow + entriesPassed;
            }
            pass(page);
        }
    }

    /** Loads the page that comes next, if there is one. */
    @Nullable
    DataPage next() {
        Stored page = nextDataPage();
        if (page == null) {
            return null;
        }
        Dictionary entries = LeafChunk.usesDictionary(PageDecoder.encoding(page.header())) ? dictionary() : null;
        pass(page);
        DataPage loaded = decoder.dataPage(
                page.header(), body(page, input.window(), readAheadLimit), entries, input.pageBuffer());
        // Nothing can be read with less than a page and its dictionary.
        input.decoded().resize(input.pageBuffer().data.length + (dictionary == null ? 0 : dictionary.retainedBytes()));
        return loaded;
    }

    /** Checks the number of rows that begin in the page that was loaded last. */
    void checkRows(int rows) {
        Corruption.check(
                locations == null || locations.endRow(nextPage - 1) - locations.firstRow(nextPage - 1) == rows,
                "a page does not have the rows that the offset index gives it");
    }

    Dictionary dictionary() {
        if (dictionary == null) {
            dictionary = chunk.dictionary(input.scan(), this::decodeDictionary);
        }
        return dictionary;
    }

    private FlatVector decodeDictionary() {
        // The window is at a data page, which it should not have to fetch again.
        ReadWindow window = input.window().holds(chunk.start) ? input.window() : new ReadWindow(input.file(), 0);
        long known = locations == null ? chunk.dictionaryBytes() : locations.start(0) - chunk.start;
        Stored page = header(window, chunk.start, Math.max(known, USUAL_HEADER_BYTES), 0);
        FlatVector entries =
                decoder.dictionary(page.header(), body(page, window, 0), input.conversion(), input.pageBuffer());
        if (window != input.window()) {
            window.release();
        }
        return entries;
    }

    private @Nullable Stored nextDataPage() {
        if (locations != null) {
            if (nextPage == locations.count()) {
                return null;
            }
            long start = locations.start(nextPage);
            if (start >= readAheadLimit) {
                readAheadLimit = locations.end(lastPageWantedInARow(locations));
            }
            Stored page = header(input.window(), start, locations.end(nextPage) - start, readAheadLimit);
            Corruption.check(page.end() == locations.end(nextPage), "a page is not where the offset index has it");
            return page;
        }
        while (entriesPassed < chunk.metadata.getNum_values()) {
            Stored page = header(input.window(), position, USUAL_HEADER_BYTES, readAheadLimit);
            PageType type = page.header().getType();
            if (type == PageType.DATA_PAGE || type == PageType.DATA_PAGE_V2) {
                return page;
            }
            position = page.end();
        }
        return null;
    }

    private void pass(Stored page) {
        position = page.end();
        nextPage++;
        entriesPassed += decoder.entries(page.header());
        Corruption.check(
                entriesPassed <= chunk.metadata.getNum_values(), "a column has more values than its footer says");
    }

    /** The end of the unbroken series of pages with wanted rows that starts at the next page. */
    private int lastPageWantedInARow(PageLocations pages) {
        List<RowRange> wanted = input.wanted();
        int last = nextPage;
        for (; nextRange < wanted.size(); nextRange++) {
            RowRange range = wanted.get(nextRange);
            if (range.end() <= chunk.firstRow) {
                continue;
            }
            if (range.start() >= pages.endRow(Math.min(last + 1, pages.count() - 1))) {
                break;
            }
            last = Math.max(last, pages.pageWith(Math.min(range.end(), chunk.endRow) - 1));
        }
        return last;
    }

    private Stored header(ReadWindow window, long start, long likelyBytes, long limit) {
        long available = chunk.end - start;
        Corruption.check(available > 0, "a column has fewer values than its footer says");
        for (long length = likelyBytes; ; length *= 8) {
            ByteSource bytes = window.fetch(start, Math.toIntExact(Math.min(length, available)), limit);
            try {
                PageHeader header = new PageHeader();
                Stored page =
                        new Stored(header, start + Thrift.read(header, bytes.data, bytes.position, bytes.remaining()));
                Corruption.check(
                        page.start() <= page.end() && page.end() <= chunk.end, "a page lies outside its column");
                return page;
            } catch (Corruption e) {
                // A header does not say how long it is, and the statistics in it can be of any length.
                if (length >= Math.min(available, MAX_HEADER_BYTES)) {
                    throw e;
                }
            }
        }
    }

    private static ByteSource body(Stored page, ReadWindow window, long limit) {
        int length = page.header().getCompressed_page_size();
        return window.fetch(page.start(), length, limit).split(length);
    }
}
