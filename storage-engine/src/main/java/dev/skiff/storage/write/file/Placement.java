package dev.skiff.storage.write.file;

import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.DataFile;

/** Where in a table a new file belongs, and what writes it. */
record Placement(BucketId bucket, int totalBuckets, int level, DataFile.Source source) {}
