package dev.skiff.storage.format.parquet.write;

import dev.skiff.storage.format.FileOutput;
import dev.skiff.storage.format.parquet.meta.SchemaNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.XxHash;
import org.jspecify.annotations.Nullable;

/** The compressed pages of one leaf, waiting for their row group to end. */
final class EncodedChunk {
    /** Used for the dictionary and its pages alike, as in all files with version 1 pages; every reader knows it. */
    static final Encoding DICTIONARY_ENCODING = Encoding.PLAIN_DICTIONARY;

    private final SchemaNode.Leaf leaf;
    private final CompressionCodec codec;
    private final List<Page> pages = new ArrayList<>();
    private PagePacker.@Nullable Packed dictionary;
    private byte @Nullable [] bloomFilter;
    private long bytes;

    /** A data page. Its extremes are null if it has no values, or none that readers could use. */
    record Page(
            PagePacker.Packed packed,
            Encoding encoding,
            int rows,
            int entries,
            int values,
            @Nullable Extremes extremes) {}

    /** What the end of the file has to say about a chunk that was written. */
    record Written(
            ColumnChunk chunk,
            OffsetIndex offsets,
            @Nullable ColumnIndex bounds) {}

    EncodedChunk(SchemaNode.Leaf leaf, CompressionCodec codec) {
        this.leaf = leaf;
        this.codec = codec;
    }

    long bytes() {
        return bytes;
    }

    /** The same pages, as those of another leaf. */
    EncodedChunk copyFor(SchemaNode.Leaf other) {
        EncodedChunk copy = new EncodedChunk(other, codec);
        copy.pages.addAll(pages);
        copy.dictionary = dictionary;
        copy.bloomFilter = bloomFilter;
        copy.bytes = bytes;
        return copy;
    }

    void add(Page page) {
        pages.add(page);
        bytes += page.packed().bytes().length;
    }

    void setDictionary(PagePacker.Packed page) {
        dictionary = page;
        bytes += page.bytes().length;
    }

    void setBloomFilter(byte[] bits) {
        bloomFilter = bits;
    }

    /** Writes the Bloom filter, if there is one, and notes its place. It follows the row group, so that no memory keeps it. */
    void writeBloomFilter(ColumnMetaData metadata, FileOutput out) throws IOException {
        if (bloomFilter != null) {
            long start = out.position();
            Util.writeBloomFilterHeader(
                    new BloomFilterHeader(
                            bloomFilter.length,
                            BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
                            BloomFilterHash.XXHASH(new XxHash()),
                            BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
                    out);
            out.write(bloomFilter);
            metadata.setBloom_filter_offset(start).setBloom_filter_length((int) (out.position() - start));
        }
    }

    Written writeTo(FileOutput out) throws IOException {
        ColumnMetaData metadata = new ColumnMetaData()
                .setType(leaf.type().physical())
                .setPath_in_schema(leaf.path())
                .setCodec(codec)
                .setTotal_compressed_size(bytes);
        long start = out.position();
        long uncompressed = 0;
        if (dictionary != null) {
            metadata.setDictionary_page_offset(start)
                    .addToEncoding_stats(new PageEncodingStats(PageType.DICTIONARY_PAGE, DICTIONARY_ENCODING, 1));
            out.write(dictionary.bytes());
            uncompressed = dictionary.uncompressedSize();
        }
        metadata.setData_page_offset(out.position());
        OffsetIndex offsets = new OffsetIndex();
        Map<Encoding, Integer> pagesByEncoding = new EnumMap<>(Encoding.class);
        long rows = 0;
        long entries = 0;
        for (Page page : pages) {
            offsets.addToPage_locations(
                    new PageLocation(out.position(), page.packed().bytes().length, rows));
            out.write(page.packed().bytes());
            pagesByEncoding.merge(page.encoding(), 1, Integer::sum);
            uncompressed += page.packed().uncompressedSize();
            rows += page.rows();
            entries += page.entries();
        }
        Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
        encodings.addAll(pagesByEncoding.keySet());
        pagesByEncoding.forEach((encoding, count) ->
                metadata.addToEncoding_stats(new PageEncodingStats(PageType.DATA_PAGE, encoding, count)));
        boolean hasBounds = pages.stream().allMatch(page -> page.values() == 0 || page.extremes() != null);
        metadata.setEncodings(List.copyOf(encodings))
                .setNum_values(entries)
                .setTotal_uncompressed_size(uncompressed)
                .setStatistics(statistics(hasBounds));
        return new Written(new ColumnChunk(0).setMeta_data(metadata), offsets, hasBounds ? columnIndex() : null);
    }

    private Statistics statistics(boolean hasBounds) {
        long nulls = 0;
        Extremes all = null;
        for (Page page : pages) {
            nulls += page.entries() - page.values();
            Extremes extremes = page.extremes();
            if (extremes != null) {
                all = all == null ? extremes : all.merge(extremes, leaf.type());
            }
        }
        Statistics statistics = new Statistics().setNull_count(nulls);
        if (hasBounds && all != null) {
            // Strings may have been cut.
            boolean mayBeCut = leaf.type().isBytes() && leaf.type().width() == 0;
            statistics.setMin_value(all.min()).setMax_value(all.max());
            statistics.setIs_min_value_exact(!mayBeCut).setIs_max_value_exact(!mayBeCut);
            if (leaf.type().isFloatingPoint()) {
                statistics.setNan_count(0);
            }
        }
        return statistics;
    }

    private ColumnIndex columnIndex() {
        ColumnIndex index = new ColumnIndex().setBoundary_order(BoundaryOrder.UNORDERED);
        for (Page page : pages) {
            Extremes extremes = page.extremes();
            index.addToNull_pages(extremes == null);
            index.addToMin_values(ByteBuffer.wrap(extremes == null ? new byte[0] : extremes.min()));
            index.addToMax_values(ByteBuffer.wrap(extremes == null ? new byte[0] : extremes.max()));
            index.addToNull_counts(page.entries() - page.values());
            if (leaf.type().isFloatingPoint()) {
                index.addToNan_counts(0);
            }
        }
        return index;
    }
}
