/** Reads the pages of a Parquet file that a query needs. */
@NullMarked
package dev.skiff.storage.format.parquet.read;

import org.jspecify.annotations.NullMarked;
