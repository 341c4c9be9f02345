/**
 * Finds rows by their keys, and keeps what it decodes for that in the engine's cache. Scans neither fill nor use it.
 * Read in this order: {@code LookupReader} looks for some keys in some files, {@code CachedFile} is one of those files
 * as {@code FileBlocks} of {@code PackedColumn}s, and {@code TableLookup} serves one key without planning a scan.
 */
package dev.skiff.storage.read.lookup;
