/**
 * Which files a read needs, from metadata alone: the state of a table at a snapshot, tag or time, pruning by partition,
 * bucket and statistics, and the sections of a bucket within which files have to be merged.
 */
package dev.skiff.storage.scan;
