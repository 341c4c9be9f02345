/**
 * Parquet files. The library supplies the structures of footers, page headers and indexes; pages are decoded into
 * vectors, and encoded from them, here.
 *
 * <p>Reading: a column reader asks a {@code ChunkReader} for pages, whose decoders fill a {@code ValueBuffer} with physical
 * values, which a {@code Conversion} makes a vector. Writing goes the other way, through {@code Shredder} and
 * {@code ChunkWriter}.
 */
package dev.skiff.storage.format.parquet;
