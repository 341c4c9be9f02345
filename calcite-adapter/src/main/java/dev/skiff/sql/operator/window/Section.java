package dev.skiff.sql.operator.window;

import java.util.Arrays;
import java.util.BitSet;

/** Whole partitions, one after the other, and their groups of peers. Rows and groups are numbered through all of them. */
final class Section {
    /** The first row of each group of peers, and then the number of rows. */
    private final int[] groupStarts;

    /** The first group of each partition, and then the number of groups. */
    private final int[] partitionGroups;

    Section(BitSet partitionStarts, BitSet peerStarts, int size) {
        groupStarts = new int[peerStarts.cardinality() + 1];
        partitionGroups = new int[partitionStarts.cardinality() + 1];
        int group = 0;
        int partition = 0;
        for (int row = peerStarts.nextSetBit(0); row >= 0; row = peerStarts.nextSetBit(row + 1)) {
            if (partitionStarts.get(row)) {
                partitionGroups[partition++] = group;
            }
            groupStarts[group++] = row;
        }
        groupStarts[group] = size;
        partitionGroups[partition] = group;
    }

    Places places(int from, int count) {
        Places places = new Places(groupStarts, from, count);
        int group = lastAtMost(groupStarts, from);
        int partition = lastAtMost(partitionGroups, group);
        for (int i = 0; i < count; i++) {
            group += from + i == groupStarts[group + 1] ? 1 : 0;
            partition += group == partitionGroups[partition + 1] ? 1 : 0;
            places.set(i, group, partitionGroups[partition], partitionGroups[partition + 1]);
        }
        return places;
    }

    private static int lastAtMost(int[] ascending, int value) {
        int found = Arrays.binarySearch(ascending, value);
        return found >= 0 ? found : -found - 2;
    }
}
