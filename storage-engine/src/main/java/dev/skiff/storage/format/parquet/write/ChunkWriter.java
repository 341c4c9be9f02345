package dev.skiff.storage.format.parquet.write;

import dev.skiff.storage.format.parquet.encoding.ByteSink;
import dev.skiff.storage.format.parquet.encoding.HybridEncoder;
import dev.skiff.storage.format.parquet.encoding.ValueBuffer;
import dev.skiff.storage.format.parquet.encoding.Words;
import dev.skiff.storage.format.parquet.meta.BlockBloom;
import dev.skiff.storage.format.parquet.meta.SchemaNode;
import dev.skiff.storage.vector.FlatVector;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one leaf in one row group. It gathers a page's values first and picks their encoding afterwards, so giving up the
 * dictionary rewrites nothing. Pages are version 1, with the two encodings that Paimon itself writes by default.
 */
final class ChunkWriter {
    private final SchemaNode.Leaf leaf;
    private final WriteSettings settings;
    private final ValueBuffer values;
    private final ValueBuffer.Ints repetitions = new ValueBuffer.Ints(0, 0);

    /** Empty for as long as every entry of the page is a value. */
    private final ValueBuffer.Ints definitions = new ValueBuffer.Ints(0, 0);

    private final DictionaryEncoder dictionary;
    private final EncodedChunk chunk;
    private final @Nullable BlockBloom bloom;
    private boolean triesDictionary;
    private int entries;
    private int rows;
    private long largestPageBytes;

    ChunkWriter(SchemaNode.Leaf leaf, WriteSettings settings) {
        this.leaf = leaf;
        this.settings = settings;
        Type physical = leaf.type().physical();
        values = ValueBuffer.of(physical, 0);
        dictionary = new DictionaryEncoder(physical, settings.dictionaryBytes());
        chunk = new EncodedChunk(leaf, settings.codec());
        bloom = settings.blooms().newFilter(leaf);
        // Paimon's version 1 pages have no dictionary of fixed-length values, so its readers are not shown one.
        triesDictionary =
                settings.dictionaryBytes() > 0 && physical != Type.BOOLEAN && physical != Type.FIXED_LEN_BYTE_ARRAY;
    }

    /** The rows that the open page can still take. */
    int freeRows() {
        return settings.pageRows() - rows;
    }

    long encodedBytes() {
        return chunk.bytes();
    }

    /** The size of what is not compressed yet. */
    long openBytes() {
        return pageBytes() + dictionary.entries().plainBytes();
    }

    long retainedBytes() {
        return chunk.bytes()
                + Math.max(largestPageBytes, pageBytes()) * 3 / 2
                + dictionary.retainedBytes()
                + (bloom == null ? 0 : bloom.bytes());
    }

    /** Adds rows of a top-level column, none of them NULL. */
    void add(FlatVector present, PagePacker packer) {
        if (definitions.size > 0) {
            definitions.repeat(leaf.levels().definition(), present.size());
        }
        added(present, present.size(), present.size(), packer);
    }

    /** Adds whole rows, as the levels of their entries and the values among those. */
    void add(Shredder.Entries levels, FlatVector present, int rowCount, PagePacker packer) {
        if (leaf.levels().repetition() > 0) {
            repetitions.append(levels.repetitions(), 0, levels.count());
        }
        if (definitions.size > 0 || present.size() < levels.count()) {
            definitions.repeat(leaf.levels().definition(), entries - definitions.size);
            definitions.append(levels.definitions(), 0, levels.count());
        }
        added(present, levels.count(), rowCount, packer);
    }

    EncodedChunk finish(PagePacker packer) {
        if (rows > 0) {
            endPage(packer);
        }
        ValueBuffer distinct = dictionary.entries();
        if (distinct.size > 0) {
            PhysicalValues.writePlain(distinct, leaf.type(), packer.startPage());
            chunk.setDictionary(packer.endPage(new PageHeader()
                    .setType(PageType.DICTIONARY_PAGE)
                    .setDictionary_page_header(
                            new DictionaryPageHeader(distinct.size, EncodedChunk.DICTIONARY_ENCODING))));
        }
        if (bloom != null) {
            chunk.setBloomFilter(bloom.finish());
        }
        return chunk;
    }

    private void added(FlatVector present, int entryCount, int rowCount, PagePacker packer) {
        PhysicalValues.append(present, leaf.type(), values);
        entries += entryCount;
        rows += rowCount;
        if (rows >= settings.pageRows() || pageBytes() >= settings.pageBytes()) {
            endPage(packer);
        }
    }

    private long pageBytes() {
        return values.plainBytes() + repetitions.size + definitions.size;
    }

    private void endPage(PagePacker packer) {
        if (bloom != null) {
            bloom.add(values);
        }
        ByteSink body = packer.startPage();
        writeLevels(repetitions, leaf.levels().repetition(), body);
        writeLevels(definitions, leaf.levels().definition(), body);
        int[] ids = triesDictionary && values.size > 0 ? dictionaryIds(packer) : null;
        if (ids == null) {
            PhysicalValues.writePlain(values, leaf.type(), body);
        } else {
            int width = idWidth();
            body.writeByte(width);
            HybridEncoder.encode(ids, values.size, width, body);
        }
        Encoding encoding = ids == null ? Encoding.PLAIN : EncodedChunk.DICTIONARY_ENCODING;
        PagePacker.Packed packed = packer.endPage(new PageHeader()
                .setType(PageType.DATA_PAGE)
                .setData_page_header(new DataPageHeader(entries, encoding, Encoding.RLE, Encoding.RLE)));
        Extremes extremes = values.size == 0 ? null : Extremes.of(values, leaf.type());
        chunk.add(new EncodedChunk.Page(packed, encoding, rows, entries, values.size, extremes));
        largestPageBytes = Math.max(largestPageBytes, pageBytes());
        values.size = 0;
        repetitions.size = 0;
        definitions.size = 0;
        entries = 0;
        rows = 0;
    }

    /** Null once the dictionary is full, or if it does not make the first page smaller. */
    private int @Nullable [] dictionaryIds(PagePacker packer) {
        boolean isFirst = dictionary.entries().size == 0;
        int[] ids = packer.ids(values.size);
        triesDictionary = dictionary.encode(values, ids);
        if (triesDictionary
                && isFirst
                && dictionary.entries().plainBytes() + (long) values.size * idWidth() / Byte.SIZE
                        >= values.plainBytes()) {
            dictionary.close(0);
            triesDictionary = false;
        }
        return triesDictionary ? ids : null;
    }

    private int idWidth() {
        return Words.bitWidth(dictionary.entries().size - 1);
    }

    private void writeLevels(ValueBuffer.Ints levels, int max, ByteSink body) {
        if (max == 0) {
            return;
        }
        int start = body.extend(Integer.BYTES);
        if (levels.size == 0) {
            HybridEncoder.repeat(max, entries, Words.bitWidth(max), body);
        } else {
            HybridEncoder.encode(levels.values, entries, Words.bitWidth(max), body);
        }
        Words.putInt(body.data, start, body.size - start - Integer.BYTES);
    }
}
