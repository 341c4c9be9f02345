/** Writes batches as the pages and row groups of a Parquet file. */
package dev.skiff.storage.format.parquet.write;
