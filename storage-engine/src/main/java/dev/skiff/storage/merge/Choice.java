package dev.skiff.storage.merge;

import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/** The functions whose result is one of their inputs. They follow row numbers, and copy only the chosen values. */
enum Choice implements ColumnFold {
    /** A column of a sequence group that has no function: late records leave it alone. */
    GROUP_MEMBER,
    /** A column that orders a sequence group: retractions advance it too. */
    GROUP_SEQUENCE,
    LAST,
    LAST_NON_NULL,
    FIRST,
    FIRST_NON_NULL,
    MIN,
    MAX;

    private static final int NULL = -1;

    @Override
    public Vector fold(Vector values, Versions versions, byte[] steps) {
        if (this == LAST_NON_NULL && Step.allApplyOrReset(steps)) {
            return lastNonNull(values, versions, steps);
        }
        Vector column = this == MIN || this == MAX ? values.flatten() : values;
        int[] rows = versions.rows();
        int[] starts = versions.starts();
        int[] chosen = new int[versions.keyCount()];
        long[] validity = Bits.all(chosen.length);
        boolean erases = false;
        for (int key = 0; key < chosen.length; key++) {
            int last = starts[key + 1] - 1;
            int row = steps[last] == Step.RESET ? rows[last] : choose(column, rows, steps, starts[key], last + 1);
            chosen[key] = row == NULL ? rows[last] : row;
            if (column.isNull(chosen[key]) || row == NULL) {
                Bits.clear(validity, key);
                erases |= !column.isNull(chosen[key]);
            }
        }
        // Mostly a NULL result can point at a NULL input, and then a dictionary survives.
        Vector results = column.gather(chosen, chosen.length);
        return erases ? results.flatten().withValidity(validity) : results;
    }

    /** The usual case of partial-update. Whether a value is NULL is hard to predict, so it decides no branch. */
    private static Vector lastNonNull(Vector values, Versions versions, byte[] steps) {
        long[] validity = validityOf(values);
        if (validity == null) {
            return values.gather(versions.newest(), versions.keyCount());
        }
        int[] rows = versions.rows();
        int[] starts = versions.starts();
        int[] chosen = new int[versions.keyCount()];
        int key = -1;
        int current = 0;
        for (int i = 0; i < versions.rowCount(); i++) {
            int row = rows[i];
            int startsKey = (starts[key + 1] - i - 1) >>> 31;
            int resets = -(steps[i] & Step.RESET) >>> 31;
            int hasValue = (int) (validity[row >>> 6] >>> row) & 1;
            key += startsKey;
            current += (row - current) & -(startsKey | resets | hasValue);
            chosen[key] = current;
        }
        return values.gather(chosen, chosen.length);
    }

    private static long @Nullable [] validityOf(Vector values) {
        if (values instanceof DictionaryVector encoded) {
            long[] ofEntries = encoded.dictionary().validity();
            return ofEntries == null ? null : Bits.gather(ofEntries, encoded.ids(), encoded.size());
        }
        return values.flatten().validity();
    }

    private int choose(Vector column, int[] rows, byte[] steps, int from, int to) {
        int current = NULL;
        boolean settled = false;
        for (int i = from; i < to; i++) {
            byte step = steps[i];
            int input = column.isNull(rows[i]) ? NULL : rows[i];
            if (Step.has(step, Step.RESET)) {
                current = input;
            }
            boolean late = Step.has(step, Step.LATE);
            if (late && (this == GROUP_MEMBER || this == GROUP_SEQUENCE)) {
                continue;
            }
            if (Step.has(step, Step.APPLY)) {
                int older = late ? input : current;
                int newer = late ? current : input;
                current = combine(column, older, newer, settled);
                settled |= this == FIRST || newer != NULL;
            } else if (Step.has(step, Step.RETRACT) && (this != LAST_NON_NULL || input != NULL)) {
                current = this == GROUP_SEQUENCE ? input : NULL;
            }
        }
        return current;
    }

    private int combine(Vector column, int older, int newer, boolean settled) {
        return switch (this) {
            case GROUP_MEMBER, GROUP_SEQUENCE, LAST -> newer;
            case LAST_NON_NULL -> newer == NULL ? older : newer;
            case FIRST -> settled ? older : newer;
            case FIRST_NON_NULL -> settled || newer == NULL ? older : newer;
            case MIN, MAX -> {
                if (older == NULL || newer == NULL) {
                    yield older == NULL ? newer : older;
                }
                FlatVector flat = column.flatten();
                yield (flat.compare(older, flat, newer) < 0) == (this == MAX) ? newer : older;
            }
        };
    }
}
