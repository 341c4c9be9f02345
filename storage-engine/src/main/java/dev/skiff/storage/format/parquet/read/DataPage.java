package dev.skiff.storage.format.parquet.read;

import dev.skiff.storage.format.parquet.encoding.Dictionary;
import dev.skiff.storage.format.parquet.encoding.HybridDecoder;
import dev.skiff.storage.format.parquet.encoding.ValueDecoder;
import org.jspecify.annotations.Nullable;

/**
 * A decompressed page, valid until its reader loads the next.
 *
 * @param entries the number of levels: values, NULLs and empty lists
 * @param repetitions null if the column is in no list
 * @param definitions null if every entry is a value
 * @param dictionary what the values are ids of, if they are
 */
record DataPage(
        int entries,
        @Nullable HybridDecoder repetitions,
        @Nullable HybridDecoder definitions,
        ValueDecoder values,
        @Nullable Dictionary dictionary) {}
