/**
 * Parquet files. The library supplies the structures of footers, page headers and indexes; pages are decoded into
 * vectors, and encoded from them, here. {@code ParquetFormat} is the entry. Read in this order:
 *
 * <ol>
 *   <li>{@code meta}: what a file says of itself.
 *   <li>{@code encoding}: physical values, and the {@code Conversion} that makes them a vector.
 *   <li>{@code read}: a column reader asks a {@code ChunkReader} for pages, whose decoders fill a {@code ValueBuffer}
 *       with physical values.
 *   <li>{@code write}: the other way, through {@code Shredder} and {@code ChunkWriter}.
 * </ol>
 */
package dev.skiff.storage.format.parquet;
