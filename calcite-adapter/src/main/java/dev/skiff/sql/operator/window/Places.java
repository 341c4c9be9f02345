package dev.skiff.sql.operator.window;

import dev.skiff.storage.vector.Batch;

/** Some consecutive rows of a {@link WindowSection}, and where they lie. Methods take the index among these rows; ends are exclusive. */
final class Places {
    /** The rows of a partition, and its groups of peers. */
    record Partition(int start, int end, int firstGroup, int endGroup) {}

    private final Batch rows;
    private final int from;
    private final PagedInts groupStarts;
    private final int[] groups;
    private final Partition[] partitions;

    Places(Batch rows, int from, PagedInts groupStarts) {
        this.rows = rows;
        this.from = from;
        this.groupStarts = groupStarts;
        groups = new int[rows.size()];
        partitions = new Partition[rows.size()];
    }

    void set(int i, int group, Partition partition) {
        groups[i] = group;
        partitions[i] = partition;
    }

    Batch rows() {
        return rows;
    }

    int count() {
        return groups.length;
    }

    int row(int i) {
        return from + i;
    }

    int partitionStart(int i) {
        return partitions[i].start();
    }

    int partitionEnd(int i) {
        return partitions[i].end();
    }

    int partitionSize(int i) {
        return partitionEnd(i) - partitionStart(i);
    }

    int peerStart(int i) {
        return groupStarts.get(groups[i]);
    }

    int peerEnd(int i) {
        return groupStarts.get(groups[i] + 1);
    }

    int groupsBefore(int i) {
        return groups[i] - partitions[i].firstGroup();
    }

    /** The row so many further on, or the nearer edge of the partition. */
    int rowAt(int i, long distance) {
        return (int) Math.max(partitionStart(i), Math.min(partitionEnd(i), row(i) + distance));
    }

    /** The start of the group of peers so many further on, or the nearer edge of the partition. */
    int groupStartAt(int i, long distance) {
        Partition partition = partitions[i];
        return groupStarts.get(
                (int) Math.max(partition.firstGroup(), Math.min(partition.endGroup(), groups[i] + distance)));
    }
}
