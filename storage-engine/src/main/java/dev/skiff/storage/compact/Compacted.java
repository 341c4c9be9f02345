package dev.skiff.storage.compact;

import dev.skiff.storage.write.FileChanges;

/**
 * What a compaction that is committed by itself comes to.
 *
 * @param expiredRecords how many records it left out for their age
 */
public record Compacted(FileChanges changes, long expiredRecords) {}
