/**
 * The indexes of single data files. {@code IndexBundle} is the container, which {@code FileIndexBuilder} writes and
 * {@code FileIndexPruner} reads; each {@code IndexKind} has a class for its body, over the keys of {@code IndexKeys}.
 */
package dev.skiff.storage.index.file;
