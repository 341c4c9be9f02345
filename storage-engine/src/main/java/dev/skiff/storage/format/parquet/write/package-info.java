/** Writes batches as the pages and row groups of a Parquet file. */
@NullMarked
package dev.skiff.storage.format.parquet.write;

import org.jspecify.annotations.NullMarked;
