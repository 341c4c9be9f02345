/** Reads the pages of a Parquet file that a query needs. */
package dev.skiff.storage.format.parquet.read;
