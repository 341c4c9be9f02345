package dev.skiff.storage.write.route;

import dev.skiff.storage.index.IndexFiles;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.write.FileChanges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Paimon's hash index of a table with dynamic buckets. The index is never held whole: the hashes of the rows at hand go
 * into a map, and the index files pass by it one at a time.
 */
public final class HashIndex {
    /** Two indexes are compared so many hashes at a time, which takes 3 MB at most. */
    private static final int PIECE_HASHES = 1 << 17;

    private final TableSchema schema;
    private final IndexFiles files;
    private final Map<BinaryRow, Map<Integer, IndexEntry>> partitions = new HashMap<>();

    public HashIndex(TableState state) {
        schema = state.schema();
        files = new IndexFiles(state.store(), schema);
        for (IndexEntry entry : state.indexEntries()) {
            if (entry.isHashIndex()) {
                partitions
                        .computeIfAbsent(entry.partition(), key -> new HashMap<>())
                        .put(entry.bucket(), entry);
            }
        }
    }

    /** Finds or chooses the bucket of each of a partition's rows, and writes the index of the buckets that gain keys. */
    public Routing route(Batch rows, int[] hashOfRow, BinaryRow partition, int[] members) {
        HashBuckets known = new HashBuckets(members.length);
        for (int row : members) {
            known.put(hashOfRow[row], HashBuckets.UNASSIGNED);
        }
        BucketLoads loads = new BucketLoads(schema.options());
        for (IndexEntry entry : buckets(partition).values()) {
            loads.add(entry.bucket(), entry.rowCount());
            files.forEachHash(entry, hash -> {
                if (known.get(hash) != HashBuckets.ABSENT) {
                    known.put(hash, entry.bucket());
                }
            });
        }
        int[] bucketOfMember = new int[members.length];
        IntStream.Builder newHashes = IntStream.builder();
        IntStream.Builder newBuckets = IntStream.builder();
        for (int i = 0; i < members.length; i++) {
            int hash = hashOfRow[members[i]];
            bucketOfMember[i] = known.get(hash);
            if (bucketOfMember[i] == HashBuckets.UNASSIGNED) {
                bucketOfMember[i] = loads.assign();
                known.put(hash, bucketOfMember[i]);
                newHashes.add(hash);
                newBuckets.add(bucketOfMember[i]);
            }
        }
        List<FileChanges> changes = new ArrayList<>();
        Routing.distribute(
                        partition,
                        newHashes.build().toArray(),
                        newBuckets.build().toArray())
                .forEach((bucket, hashes) -> changes.add(extend(bucket, hashes)));
        return new Routing(rows, Routing.distribute(partition, members, bucketOfMember), FileChanges.union(changes));
    }

    /**
     * The changes that make this index agree with what another says of some buckets of one partition; none if the two put
     * a hash into different buckets.
     */
    public Optional<FileChanges> adopt(HashIndex other, BinaryRow partition, List<BucketId> adopted) {
        Map<Integer, IndexEntry> theirs = other.buckets(partition);
        List<FileChanges> changes = new ArrayList<>();
        for (BucketId bucket : adopted) {
            IndexEntry wanted = theirs.get(bucket.bucket());
            if (wanted == null || wanted.equals(buckets(partition).get(bucket.bucket()))) {
                continue;
            }
            IntStream.Builder missing = IntStream.builder();
            long count = files.hashCount(wanted);
            for (long from = sharedStart(other, wanted); from < count; from += PIECE_HASHES) {
                int[] hashes = other.files.readHashes(wanted, from, PIECE_HASHES);
                HashBuckets here = locate(hashes, bucket, theirs);
                for (int hash : hashes) {
                    if (here.get(hash) == HashBuckets.UNASSIGNED) {
                        missing.add(hash);
                    } else if (here.get(hash) != bucket.bucket()) {
                        return Optional.empty();
                    }
                }
            }
            int[] added = missing.build().toArray();
            changes.add(added.length == 0 ? FileChanges.NONE : extend(bucket, added));
        }
        return Optional.of(FileChanges.union(changes));
    }

    /** How many hashes another's file and ours of that bucket start with alike. Skiff only appends, so mostly nearly all. */
    private long sharedStart(HashIndex other, IndexEntry wanted) {
        IndexEntry own = buckets(wanted.partition()).get(wanted.bucket());
        if (own == null) {
            return 0;
        }
        long count = Math.min(files.hashCount(own), files.hashCount(wanted));
        for (long from = 0; from < count; from += PIECE_HASHES) {
            int differing = Arrays.mismatch(
                    files.readHashes(own, from, PIECE_HASHES), other.files.readHashes(wanted, from, PIECE_HASHES));
            if (differing >= 0) {
                return from + differing;
            }
        }
        return count;
    }

    /** Where the files that the other index lacks have the hashes. Another bucket counts before the given one. */
    private HashBuckets locate(int[] hashes, BucketId bucket, Map<Integer, IndexEntry> theirs) {
        HashBuckets here = new HashBuckets(hashes.length);
        for (int hash : hashes) {
            here.put(hash, HashBuckets.UNASSIGNED);
        }
        for (IndexEntry entry : buckets(bucket.partition()).values()) {
            if (!entry.equals(theirs.get(entry.bucket()))) {
                files.forEachHash(entry, hash -> {
                    int known = here.get(hash);
                    if (known == HashBuckets.UNASSIGNED || known == bucket.bucket()) {
                        here.put(hash, entry.bucket());
                    }
                });
            }
        }
        return here;
    }

    private FileChanges extend(BucketId bucket, int[] newHashes) {
        IndexEntry old = buckets(bucket.partition()).get(bucket.bucket());
        return FileChanges.ofIndex(
                List.of(files.writeHashes(bucket, old, newHashes)), old == null ? List.of() : List.of(old));
    }

    private Map<Integer, IndexEntry> buckets(BinaryRow partition) {
        return partitions.getOrDefault(partition, Map.of());
    }
}
