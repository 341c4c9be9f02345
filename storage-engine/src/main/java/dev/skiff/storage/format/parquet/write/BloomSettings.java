package dev.skiff.storage.format.parquet.write;

import dev.skiff.storage.format.FormatOptions;
import dev.skiff.storage.format.parquet.meta.BlockBloom;
import dev.skiff.storage.format.parquet.meta.SchemaNode;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Which columns get Bloom filters. Each of parquet-java's options for them may end in {@code #column}. */
record BloomSettings(FormatOptions options) {
    private static final String PREFIX = "parquet.bloom.filter.";
    private static final int MOST_BYTES = 128 << 20;

    /** Null for a column without one. */
    @Nullable
    BlockBloom newFilter(SchemaNode.Leaf leaf) {
        String column = "#" + String.join(".", leaf.path());
        if (!options.flag(PREFIX + "enabled" + column, options.flag(PREFIX + "enabled", false))
                || leaf.type().physical() == Type.BOOLEAN) {
            return null;
        }
        return new BlockBloom(
                (int) Math.min(MOST_BYTES, options.size(PREFIX + "max.bytes", 1 << 20)),
                options.fraction(PREFIX + "fpp" + column, options.fraction(PREFIX + "fpp", 0.01)));
    }
}
