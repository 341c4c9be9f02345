package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.spill.HashPartitions;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.FlatSize;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * Input for some aggregates that is divided by the hash of its keys, and grouped only later, a part at a time. Where most
 * rows make a new group, that is cheaper than a table too large for the processor's cache and the merging of such tables.
 */
final class DeferredRows {
    /** Takes rows as {@link GroupTables.Local#add} does. */
    interface Target {
        void add(Batch keys, Batch input, List<Integer> aggregates);
    }

    /** A dictionary of up to so many entries stays one in the parts. */
    private static final int SMALL_DICTIONARY = 256;

    private final List<Integer> keys;
    private final List<Integer> aggregates;

    /** The columns of the input that the aggregates read. They are stored after the keys. */
    private final List<Integer> arguments;

    private final HashPartitions partitions;

    DeferredRows(int keyCount, List<Integer> aggregates, List<Aggregator> aggregators, BatchStore store) {
        this.aggregates = aggregates;
        keys = OutputColumns.range(0, keyCount);
        arguments = aggregates.stream()
                .flatMap(index -> aggregators.get(index).columnsWithFilter().stream())
                .distinct()
                .toList();
        partitions = HashPartitions.fine(store, keys);
    }

    /** Strings are copied to their part and numbered there again, which costs more than it saves if a key has several. */
    static boolean suit(Batch rowKeys) {
        return rowKeys.columns().stream().filter(DeferredRows::isCopiedText).count() <= 1;
    }

    private static boolean isCopiedText(Vector key) {
        return key.type().layout() == Layout.BYTES
                && (key instanceof FlatVector || FlatSize.values(key).size() > SMALL_DICTIONARY);
    }

    HashPartitions partitions() {
        return partitions;
    }

    /** What is to be written to the partitions for some rows. */
    Batch stored(Batch rowKeys, Batch input) {
        return OutputColumns.beside(rowKeys, input.project(arguments).columns());
    }

    /** Hands over the rows of a part, and lets go of them. */
    void moveTo(int part, Target target) {
        // Each argument returns to its place in the input. No aggregate looks at the places between them.
        List<Integer> places = new ArrayList<>();
        for (int column = 0; column <= arguments.stream().max(Integer::compare).orElse(-1); column++) {
            places.add(keys.size() + arguments.indexOf(column));
        }
        BatchReader rows = partitions.part(part).read();
        partitions.part(part).clear();
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            target.add(batch.project(keys), batch.project(places), aggregates);
        }
    }
}
