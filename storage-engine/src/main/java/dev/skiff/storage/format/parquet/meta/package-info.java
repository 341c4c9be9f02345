/** What a Parquet file says of itself: its schema, footer and page indexes. */
@NullMarked
package dev.skiff.storage.format.parquet.meta;

import org.jspecify.annotations.NullMarked;
