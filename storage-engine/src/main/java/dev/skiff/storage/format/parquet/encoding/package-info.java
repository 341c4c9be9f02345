/** Parquet's physical values: their encodings, and their conversion to vectors. */
package dev.skiff.storage.format.parquet.encoding;
