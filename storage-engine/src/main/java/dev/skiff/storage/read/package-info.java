/**
 * Turns data files into batches. A raw read goes through files one after another; a merge read goes through overlapping
 * files side by side, chooses on the keys, and decodes the other columns only for the winners. {@link
 * dev.skiff.storage.read.TableRelations} serves queries, and {@link dev.skiff.storage.read.BucketReader} serves writers.
 */
package dev.skiff.storage.read;
