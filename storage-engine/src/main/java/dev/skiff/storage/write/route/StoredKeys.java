package dev.skiff.storage.write.route;

import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.PendingFiles;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.sort.SortedRows;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.NamedPartitions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Some rows, side by side with the stored rows that have their primary keys.
 *
 * @param rows stored rows, among them perhaps some with other keys, and then the given rows
 * @param homes the bucket of each stored row
 * @param byKey all the rows in groups by key, in each of which a stored row comes first
 */
public record StoredKeys(Batch rows, List<BucketId> homes, SortedRows byKey) {

    /** Looks the rows up in all the files, of any level, that could hold them. */
    public static StoredKeys find(TableState state, Batch rows, TaskContext context) {
        TableSchema schema = state.schema();
        boolean anywhere = schema.bucketMode() == BucketMode.CROSS_PARTITION;
        Map<BinaryRow, int[]> partitions = anywhere ? Map.of() : NamedPartitions.group(schema, rows, context);
        NamedPartitions searched =
                anywhere ? NamedPartitions.all(schema) : NamedPartitions.of(schema, partitions.keySet());
        List<List<ManifestEntry>> buckets =
                List.copyOf(FileScan.byBucket(PendingFiles.without(searched.liveFiles(state, context)))
                        .values());
        Batch keys = rows.project(schema.keyPositions());
        Batch allKeys = anywhere ? distinct(keys, context) : keys;
        BucketReader reader = new BucketReader(state, context);
        List<Batch> parts = new ArrayList<>(context.map(buckets, files -> {
            int[] members = partitions.get(files.get(0).partition());
            Batch sought = members == null ? allKeys : distinct(keys.gather(members, members.length), context);
            return reader.lookup(files, sought).records().withoutRetractions().values();
        }));
        List<BucketId> homes = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            homes.addAll(Collections.nCopies(
                    parts.get(i).size(), buckets.get(i).get(0).bucketId()));
        }
        parts.add(rows);
        Batch all = Batch.concat(schema.rowType().types(), parts);
        List<Vector> identity = all.project(identityPositions(schema)).columns();
        return new StoredKeys(all, homes, RowSorter.sort(identity, all.size(), context));
    }

    /** The columns that tell rows apart. With fixed buckets a key is unique only within its partition. */
    public static List<Integer> identityPositions(TableSchema schema) {
        return schema.bucketMode() == BucketMode.CROSS_PARTITION
                ? schema.primaryKeyPositions()
                : Stream.concat(schema.partitionPositions().stream(), schema.keyPositions().stream())
                        .toList();
    }

    public boolean isStored(int row) {
        return row < homes.size();
    }

    static Batch distinct(Batch keys, TaskContext context) {
        SortedRows sorted = RowSorter.sort(keys.columns(), keys.size(), context);
        int[] firsts = IntStream.range(0, sorted.size())
                .filter(sorted::startsGroup)
                .map(position -> sorted.order()[position])
                .toArray();
        return keys.gather(firsts, firsts.length);
    }
}
