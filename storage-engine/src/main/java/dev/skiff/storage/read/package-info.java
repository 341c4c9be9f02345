/**
 * Turns data files into batches. A raw read goes through files one after another; a merge read goes through overlapping
 * files side by side, chooses on the keys, and decodes the other columns only for the winners. Read in this order:
 *
 * <ol>
 *   <li>This package: {@code TableRelations} serves queries, {@code BucketReader} serves writers, and
 *       {@code SplitPlanner} shares out the work.
 *   <li>{@code file}: one file as the table is now, and the raw read.
 *   <li>{@code merge}: the merge read.
 *   <li>{@code lookup}: rows by their keys, through the cache.
 *   <li>{@code cast}: values that were stored under an older type.
 *   <li>{@code shard}: one bucket in ranges of keys.
 *   <li>{@code change}: the difference between two states.
 *   <li>{@code branch}: partitions that come from other branches.
 * </ol>
 */
package dev.skiff.storage.read;
