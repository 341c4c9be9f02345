/**
 * The merge read of overlapping runs: {@code MergeReader} reads them side by side, a {@code MergeWindow} of keys at a
 * time.
 */
package dev.skiff.storage.read.merge;
