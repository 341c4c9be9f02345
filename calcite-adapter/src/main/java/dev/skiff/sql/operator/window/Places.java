package dev.skiff.sql.operator.window;

/** Where some consecutive rows of a {@link Section} lie. Methods take the index among these rows; ends are exclusive. */
final class Places {
    private final int[] groupStarts;
    private final int from;
    private final int[] groups;
    private final int[] firstGroups;
    private final int[] endGroups;

    Places(int[] groupStarts, int from, int count) {
        this.groupStarts = groupStarts;
        this.from = from;
        groups = new int[count];
        firstGroups = new int[count];
        endGroups = new int[count];
    }

    void set(int i, int group, int firstGroup, int endGroup) {
        groups[i] = group;
        firstGroups[i] = firstGroup;
        endGroups[i] = endGroup;
    }

    int count() {
        return groups.length;
    }

    int row(int i) {
        return from + i;
    }

    int partitionStart(int i) {
        return groupStarts[firstGroups[i]];
    }

    int partitionEnd(int i) {
        return groupStarts[endGroups[i]];
    }

    int partitionSize(int i) {
        return partitionEnd(i) - partitionStart(i);
    }

    int peerStart(int i) {
        return groupStarts[groups[i]];
    }

    int peerEnd(int i) {
        return groupStarts[groups[i] + 1];
    }

    int groupsBefore(int i) {
        return groups[i] - firstGroups[i];
    }

    /** The row so many further on, or the nearer edge of the partition. */
    int rowAt(int i, long distance) {
        return (int) Math.max(partitionStart(i), Math.min(partitionEnd(i), row(i) + distance));
    }

    /** The start of the group of peers so many further on, or the nearer edge of the partition. */
    int groupStartAt(int i, long distance) {
        return groupStarts[(int) Math.max(firstGroups[i], Math.min(endGroups[i], groups[i] + distance))];
    }
}
