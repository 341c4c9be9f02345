package dev.skiff.storage.format.parquet.meta;

import dev.skiff.storage.format.Corruption;
import java.util.Arrays;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;

/** A chunk's offset index: where each data page is, and which of the file's rows it has. */
public final class PageLocations {
    private final long[] starts;
    private final long[] ends;
    private final long[] firstRows;

    PageLocations(OffsetIndex index, LeafChunk chunk) {
        int count = index.getPage_locationsSize();
        starts = new long[count];
        ends = new long[count];
        firstRows = new long[count + 1];
        firstRows[count] = chunk.endRow;
        for (int page = 0; page < count; page++) {
            PageLocation location = index.getPage_locations().get(page);
            starts[page] = location.getOffset();
            ends[page] = location.getOffset() + location.getCompressed_page_size();
            firstRows[page] = chunk.firstRow + location.getFirst_row_index();
        }
        boolean valid = count > 0 && firstRows[0] == chunk.firstRow && ends[count - 1] <= chunk.end;
        for (int page = 0; page < count; page++) {
            valid &= starts[page] >= (page == 0 ? chunk.start : ends[page - 1])
                    && starts[page] < ends[page]
                    && firstRows[page] <= firstRows[page + 1];
        }
        Corruption.check(valid, "an offset index does not fit its column");
    }

    public int count() {
        return starts.length;
    }

    public long start(int page) {
        return starts[page];
    }

    public long end(int page) {
        return ends[page];
    }

    public long firstRow(int page) {
        return firstRows[page];
    }

    public long endRow(int page) {
        return firstRows[page + 1];
    }

    /** The page that has the row, which must be in the chunk. */
    public int pageWith(long row) {
        int found = Arrays.binarySearch(firstRows, row);
        int page = found >= 0 ? found : -found - 2;
        while (endRow(page) <= row) {
            page++;
        }
        return page;
    }
}
