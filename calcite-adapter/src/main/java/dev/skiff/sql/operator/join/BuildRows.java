package dev.skiff.sql.operator.join;

import dev.skiff.sql.hash.KeyTable;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.spill.Footprint;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The batches that are to make a {@link JoinTable}, and the numbers of their keys. Keys are numbered as their rows come,
 * while other threads compute the next. Only a single integer waits, since its table may become an array if it is shown
 * the whole range.
 */
final class BuildRows {
    /** Integers go in by the million, which still lets the work be cancelled. */
    private static final int INSERT_ROWS = 1 << 21;

    private final JoinSpec spec;
    private final List<Integer> keyColumns;
    private final KeyTable keys;
    private final KeyTable.Lookup inserter;
    private final boolean waits;
    private final List<Batch> batches = new ArrayList<>();
    private final List<int[]> ids = new ArrayList<>();
    private int size;

    BuildRows(JoinSpec spec) {
        this.spec = spec;
        keyColumns = spec.buildKeys();
        List<DataType> types = keyColumns.stream().map(spec.buildTypes()::get).toList();
        keys = KeyTable.of(types, spec.environment().context());
        inserter = keys.inserter();
        waits = types.isEmpty() || keys.isDirect();
    }

    /** Returns the rows that it keeps: of a key that only has to exist, the first. */
    Batch add(Batch batch) {
        Batch kept = batch;
        if (!waits) {
            int known = keys.size();
            int[] numbers = inserter.ids(batch.project(keyColumns));
            if (!spec.needsEveryBuildRow()) {
                kept = batch.gather(KeyTable.firstRows(numbers, known, keys.size()), keys.size() - known);
                numbers = IntStream.range(known, keys.size()).toArray();
            }
            ids.add(numbers);
        }
        Batch compact = Footprint.compact(kept);
        if (compact.size() > 0) {
            batches.add(compact);
            size += compact.size();
        }
        return compact;
    }

    int size() {
        return size;
    }

    List<Batch> batches() {
        return batches;
    }

    KeyTable keys() {
        return keys;
    }

    /** Gives up the batches, so that they can be collected while the table is built. See {@link JoinTable#nullRow}. */
    Batch takeRows() {
        if (batches.isEmpty() || (spec.returnsPairs() && spec.kind().keepsUnmatchedProbe())) {
            batches.add(OutputColumns.nulls(spec.buildTypes(), 1));
        }
        Batch rows = Footprint.concat(batches);
        batches.clear();
        return rows;
    }

    /** The number of each row's key, given the result of {@link #takeRows}. */
    int[] takeIds(Batch rows) {
        for (int from = 0; waits && from < size; from += INSERT_ROWS) {
            spec.environment().context().checkCancelled();
            ids.add(inserter.ids(rows.project(keyColumns).slice(from, Math.min(INSERT_ROWS, size - from))));
        }
        int[] all = new int[size];
        int filled = 0;
        for (int[] part : ids) {
            System.arraycopy(part, 0, all, filled, part.length);
            filled += part.length;
        }
        ids.clear();
        return all;
    }
}
