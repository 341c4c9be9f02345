package dev.skiff.storage.format.parquet.meta;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.MeteredInput;
import dev.skiff.storage.format.parquet.encoding.Dictionary;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.FlatVector;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Where one leaf's values are in one row group. Threads share it; its indexes are loaded at first use and kept. */
public final class LeafChunk {
    private static final int SMALL_BYTES = 16 * 1024;

    public final SchemaNode.Leaf leaf;
    public final ColumnMetaData metadata;
    public final long firstRow;
    public final long endRow;
    public final long start;
    public final long end;

    /** Whether the footer says how minimums and maximums were ordered. */
    final boolean hasKnownOrder;

    private final ColumnChunk stored;
    private volatile @Nullable PageLocations locations;
    private volatile @Nullable TypedBounds pageBounds;

    /** Weak, since the cache keeps this object and must not keep a table's values. */
    private volatile WeakReference<Dictionary> lastDictionary = new WeakReference<>(null);

    private record TypedBounds(DataType type, List<ColumnBounds> pages) {}

    LeafChunk(
            ColumnChunk stored,
            SchemaNode.Leaf leaf,
            long firstRow,
            long endRow,
            long footerStart,
            boolean hasKnownOrder) {
        Corruption.check(stored.isSetMeta_data(), "a column has no metadata");
        this.stored = stored;
        this.leaf = leaf;
        this.metadata = stored.getMeta_data();
        this.firstRow = firstRow;
        this.endRow = endRow;
        this.hasKnownOrder = hasKnownOrder;
        long dictionary = metadata.getDictionary_page_offset();
        start = dictionary > 0 ? Math.min(dictionary, metadata.getData_page_offset()) : metadata.getData_page_offset();
        end = start + metadata.getTotal_compressed_size();
        Corruption.check(
                start >= Footer.MAGIC.length() && start < end && end <= footerStart, "a column lies outside it");
        Corruption.check(
                metadata.getType() == leaf.type().physical()
                        && metadata.getPath_in_schema().equals(leaf.path()),
                "a column does not fit its schema");
        Corruption.check(
                leaf.levels().repetition() == 0
                        ? metadata.getNum_values() == endRow - firstRow
                        : metadata.getNum_values() >= endRow - firstRow,
                "a column and its row group differ in their number of rows");
    }

    /** The dictionary that another reader of the same scan has decoded, if it is still there, and else a new one. */
    public Dictionary dictionary(Object scan, Supplier<FlatVector> entries) {
        Dictionary known = lastDictionary.get();
        if (known == null || !known.isFor(scan)) {
            known = new Dictionary(entries.get(), scan);
            lastDictionary = new WeakReference<>(known);
        }
        return known;
    }

    /** Whether walking its headers is cheaper than fetching its index. */
    public boolean isSmall() {
        return end - start <= SMALL_BYTES;
    }

    /** The offset index, if there is one. */
    public @Nullable PageLocations locations(InputFile file) {
        PageLocations known = locations;
        if (known == null && stored.getOffset_index_length() > 0) {
            byte[] bytes = file.read(stored.getOffset_index_offset(), stored.getOffset_index_length());
            known = new PageLocations(Thrift.parse(new OffsetIndex(), bytes), this);
            locations = known;
        }
        return known;
    }

    /** Where the offset index is, if there is one that has yet to be read. */
    public Optional<MeteredInput.Span> unloadedLocations() {
        long offset = stored.getOffset_index_offset();
        return locations == null && stored.getOffset_index_length() > 0
                ? Optional.of(new MeteredInput.Span(offset, offset + stored.getOffset_index_length()))
                : Optional.empty();
    }

    /** The bounds of each page, or nothing if there is no column index. */
    public List<ColumnBounds> pageBounds(InputFile file, BoundsDecoder decoder) {
        TypedBounds known = pageBounds;
        if (known != null && known.type().equals(decoder.type())) {
            return known.pages();
        }
        if (stored.getColumn_index_length() <= 0) {
            return List.of();
        }
        byte[] bytes = file.read(stored.getColumn_index_offset(), stored.getColumn_index_length());
        List<ColumnBounds> pages = decoder.ofPages(Thrift.parse(new ColumnIndex(), bytes), this);
        pageBounds = new TypedBounds(decoder.type(), pages);
        return pages;
    }

    /** Whether the dictionary is known to hold every value. */
    public boolean isAllDictionary() {
        if (metadata.getEncoding_statsSize() == 0) {
            return false;
        }
        for (PageEncodingStats pages : metadata.getEncoding_stats()) {
            if (pages.getPage_type() != PageType.DICTIONARY_PAGE && !usesDictionary(pages.getEncoding())) {
                return false;
            }
        }
        return true;
    }

    /** The stored size of the dictionary page, or 0 if the footer does not tell. */
    public long dictionaryBytes() {
        return metadata.getData_page_offset() - start;
    }

    public static boolean usesDictionary(Encoding encoding) {
        return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
    }
}
