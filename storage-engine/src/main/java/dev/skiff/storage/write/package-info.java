/**
 * Turns rows into data, changelog and index files: buffering, routing to partitions and buckets, sorting, folding and
 * statistics. It returns {@link dev.skiff.storage.write.FileChanges} and publishes nothing.
 */
package dev.skiff.storage.write;
