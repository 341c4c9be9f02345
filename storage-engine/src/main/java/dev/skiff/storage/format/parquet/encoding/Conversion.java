package dev.skiff.storage.format.parquet.encoding;

import dev.skiff.storage.vector.FlatVector;
import org.jspecify.annotations.Nullable;

/** Makes a vector of a column's type from physical values, taking over the buffer's arrays where it can. */
@FunctionalInterface
public interface Conversion {
    FlatVector apply(ValueBuffer values, long @Nullable [] validity);
}
