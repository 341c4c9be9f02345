/**
 * Compression for every format, which never hands a heap array to native code. Native code pins such an array, and up
 * to Java 21 the collector cannot run while any is pinned: with many threads at it, allocations fail in a heap full of
 * garbage. So Snappy and LZ4 are in Java, and zstd and zlib work on copies outside the heap.
 */
package dev.skiff.storage.codec;
