/** What a Parquet file says of itself: its schema, footer and page indexes. */
package dev.skiff.storage.format.parquet.meta;
