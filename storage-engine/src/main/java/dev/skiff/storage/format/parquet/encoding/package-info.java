/** Parquet's physical values: their encodings, and their conversion to vectors. */
@NullMarked
package dev.skiff.storage.format.parquet.encoding;

import org.jspecify.annotations.NullMarked;
