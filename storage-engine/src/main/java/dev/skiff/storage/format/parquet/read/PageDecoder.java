package dev.skiff.storage.format.parquet.read;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.parquet.encoding.ByteSink;
import dev.skiff.storage.format.parquet.encoding.ByteSource;
import dev.skiff.storage.format.parquet.encoding.Conversion;
import dev.skiff.storage.format.parquet.encoding.Dictionary;
import dev.skiff.storage.format.parquet.encoding.HybridDecoder;
import dev.skiff.storage.format.parquet.encoding.PlainDecoders;
import dev.skiff.storage.format.parquet.encoding.StoredType;
import dev.skiff.storage.format.parquet.encoding.Transcoders;
import dev.skiff.storage.format.parquet.encoding.ValueBuffer;
import dev.skiff.storage.format.parquet.encoding.ValueDecoder;
import dev.skiff.storage.format.parquet.encoding.Words;
import dev.skiff.storage.format.parquet.meta.LeafChunk;
import dev.skiff.storage.format.parquet.meta.SchemaNode;
import dev.skiff.storage.vector.FlatVector;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Checks and decompresses the pages of one chunk, and picks their decoders. */
record PageDecoder(LeafChunk chunk, Decompressor decompressor) {
    /** No checksum covers a header, so a size above this is believed only if the footer agrees. */
    private static final int PLAUSIBLE_PAGE_BYTES = 4 << 20;

    static Encoding encoding(PageHeader header) {
        if (header.getType() == PageType.DATA_PAGE_V2 && header.isSetData_page_header_v2()) {
            return header.getData_page_header_v2().getEncoding();
        }
        Corruption.check(
                header.getType() == PageType.DATA_PAGE && header.isSetData_page_header(), "a data page is missing");
        return header.getData_page_header().getEncoding();
    }

    int entries(PageHeader header) {
        int entries = -1;
        if (header.getType() == PageType.DATA_PAGE_V2 && header.isSetData_page_header_v2()) {
            entries = header.getData_page_header_v2().getNum_values();
        } else if (header.isSetData_page_header()) {
            entries = header.getData_page_header().getNum_values();
        }
        Corruption.check(entries >= 0, "a page does not say how many values it has");
        return entries;
    }

    FlatVector dictionary(PageHeader header, ByteSource body, Conversion conversion, ByteSink buffer) {
        DictionaryPageHeader details = header.getDictionary_page_header();
        if (header.getType() != PageType.DICTIONARY_PAGE || details == null) {
            throw new Corruption("a dictionary is missing");
        }
        verify(header, body);
        ByteSource plain = decompressor.decompress(codec(), body, header.getUncompressed_page_size(), buffer);
        StoredType type = chunk.leaf.type();
        int count = details.getNum_values();
        Corruption.check(count >= 0 && count / 8 <= plain.remaining(), "a dictionary ends before its values do");
        ValueBuffer values = ValueBuffer.of(type.physical(), count);
        PlainDecoders.of(type, plain).read(values, count);
        return conversion.apply(values, null);
    }

    DataPage dataPage(PageHeader header, ByteSource body, @Nullable Dictionary dictionary, ByteSink buffer) {
        verify(header, body);
        SchemaNode.Levels max = chunk.leaf.levels();
        int entries = entries(header);
        int size = header.getUncompressed_page_size();
        HybridDecoder repetitions;
        HybridDecoder definitions;
        ByteSource values;
        if (header.getType() == PageType.DATA_PAGE_V2) {
            DataPageHeaderV2 details = header.getData_page_header_v2();
            int stored = body.remaining();
            repetitions = levels(body.split(details.getRepetition_levels_byte_length()), max.repetition());
            definitions = levels(body.split(details.getDefinition_levels_byte_length()), max.definition());
            CompressionCodec codec = details.isIs_compressed() ? codec() : CompressionCodec.UNCOMPRESSED;
            values = decompressor.decompress(codec, body, size - (stored - body.remaining()), buffer);
        } else {
            DataPageHeader details = header.getData_page_header();
            values = decompressor.decompress(codec(), body, size, buffer);
            repetitions = leadingLevels(values, details.getRepetition_level_encoding(), entries, max.repetition());
            definitions = leadingLevels(values, details.getDefinition_level_encoding(), entries, max.definition());
        }
        boolean allValues = definitions == null || entries == 0 || definitions.repeatsMax(entries);
        return new DataPage(
                entries,
                repetitions,
                allValues ? null : definitions,
                valueDecoder(encoding(header), values, entries, dictionary),
                dictionary);
    }

    private CompressionCodec codec() {
        return chunk.metadata.getCodec();
    }

    private void verify(PageHeader header, ByteSource body) {
        int size = header.getUncompressed_page_size();
        Corruption.check(
                size >= 0 && size <= Math.max(PLAUSIBLE_PAGE_BYTES, chunk.metadata.getTotal_uncompressed_size()),
                "a page claims to be larger than its column");
        if (header.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(body.data, body.position, body.remaining());
            Corruption.check((int) checksum.getValue() == header.getCrc(), "a page does not match its checksum");
        }
    }

    private ValueDecoder valueDecoder(
            Encoding encoding, ByteSource values, int entries, @Nullable Dictionary dictionary) {
        StoredType type = chunk.leaf.type();
        if (dictionary != null) {
            int width = values.remaining() == 0 ? 0 : values.readByte();
            return new HybridDecoder(values, width, dictionary.entries().size() - 1);
        }
        if (encoding == Encoding.RLE && type.physical() == Type.BOOLEAN) {
            return new HybridDecoder(values.remaining() == 0 ? values : values.split(values.readInt()), 1, 1);
        }
        return PlainDecoders.of(
                type, encoding == Encoding.PLAIN ? values : Transcoders.toPlain(encoding, type, values, entries));
    }

    private static @Nullable HybridDecoder leadingLevels(ByteSource page, Encoding encoding, int entries, int max) {
        if (max == 0) {
            return null;
        }
        if (encoding == Encoding.BIT_PACKED) {
            return levels(Transcoders.levelsToHybrid(page, entries, Words.bitWidth(max)), max);
        }
        Corruption.check(encoding == Encoding.RLE, "a page's levels have an encoding that is only for values");
        return levels(page.split(page.readInt()), max);
    }

    private static @Nullable HybridDecoder levels(ByteSource source, int max) {
        return max == 0 ? null : new HybridDecoder(source, Words.bitWidth(max), max);
    }
}
