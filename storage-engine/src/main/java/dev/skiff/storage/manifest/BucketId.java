package dev.skiff.storage.manifest;

import dev.skiff.storage.row.BinaryRow;

/** One bucket of one partition: the unit within which files are merged. */
public record BucketId(BinaryRow partition, int bucket) {}
