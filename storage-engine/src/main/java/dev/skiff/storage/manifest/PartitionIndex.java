package dev.skiff.storage.manifest;

import dev.skiff.storage.predicate.Match;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.type.Scalars;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A manifest's entries in the order of their partitions, so that finding a few costs little however many there are. */
final class PartitionIndex {
    private static final Comparator<@Nullable Object> VALUE_ORDER = Comparator.nullsFirst(Scalars.ORDER);

    private final BinaryRow[] partitions;

    /** The entries of partition {@code i} are those in {@code positions} from {@code starts[i]} to the next start. */
    private final int[] starts;

    private final int[] positions;

    /** One partition while the index is built. */
    private static final class Group {
        final BinaryRow partition;
        final List<@Nullable Object> values;
        int size;
        int next;

        Group(BinaryRow partition, List<@Nullable Object> values) {
            this.partition = partition;
            this.values = values;
        }
    }

    /** Takes the partition of each entry, and any filter on the table for the types of their values. */
    PartitionIndex(List<BinaryRow> partitionOfEntry, PartitionFilter filter) {
        Map<BinaryRow, Group> groups = new LinkedHashMap<>();
        Group[] groupOfEntry = new Group[partitionOfEntry.size()];
        for (int entry = 0; entry < groupOfEntry.length; entry++) {
            groupOfEntry[entry] =
                    groups.computeIfAbsent(partitionOfEntry.get(entry), row -> new Group(row, filter.valuesOf(row)));
            groupOfEntry[entry].size++;
        }
        List<Group> sorted = new ArrayList<>(groups.values());
        sorted.sort(PartitionIndex::compare);
        partitions = new BinaryRow[sorted.size()];
        starts = new int[sorted.size() + 1];
        for (int i = 0; i < partitions.length; i++) {
            Group group = sorted.get(i);
            partitions[i] = group.partition;
            group.next = starts[i];
            starts[i + 1] = starts[i] + group.size;
        }
        positions = new int[groupOfEntry.length];
        for (int entry = 0; entry < positions.length; entry++) {
            positions[groupOfEntry[entry].next++] = entry;
        }
    }

    /** The positions of the entries whose partitions may match, ascending. */
    int[] find(PartitionFilter filter) {
        IntStream.Builder builder = IntStream.builder();
        if (partitions.length > 0) {
            collect(filter, 0, partitions.length, builder);
        }
        int[] found = builder.build().toArray();
        Arrays.sort(found);
        return found;
    }

    private void collect(PartitionFilter filter, int from, int to, IntStream.Builder found) {
        Match match = filter.matchBetween(partitions[from], partitions[to - 1]);
        if (match == Match.SOME && to - from > 1) {
            int middle = (from + to) >>> 1;
            collect(filter, from, middle, found);
            collect(filter, middle, to, found);
        } else if (match != Match.NONE) {
            for (int i = starts[from]; i < starts[to]; i++) {
                found.add(positions[i]);
            }
        }
    }

    private static int compare(Group left, Group right) {
        int order = 0;
        for (int i = 0; order == 0 && i < left.values.size(); i++) {
            order = VALUE_ORDER.compare(left.values.get(i), right.values.get(i));
        }
        return order;
    }
}
