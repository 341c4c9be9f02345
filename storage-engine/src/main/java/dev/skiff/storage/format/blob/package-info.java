/**
 * Paimon's {@code .blob} files, each with one column for a range of rows, and the descriptors by which other files point to BLOBs.
 * Numbers are little-endian. No value is ever held in memory: readers give ranges of the file, and the writer copies streams.
 */
package dev.skiff.storage.format.blob;
