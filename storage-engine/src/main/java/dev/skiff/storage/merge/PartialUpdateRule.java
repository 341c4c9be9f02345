package dev.skiff.storage.merge;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.merge.Merged.Fold;
import dev.skiff.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The engine partial-update. Outside sequence groups a value replaces the stored one and NULL leaves it; a group takes
 * a record whole, NULLs included, unless the record is behind it.
 *
 * @param functions by position, for the members of groups that have one
 */
record PartialUpdateRule(
        List<Group> groups, Map<Integer, ColumnFold> functions, boolean ignoresDeletes, boolean deletesRows)
        implements MergeRule {

    /**
     * A sequence group, by positions in the table.
     *
     * @param removesRow whether a -D that is not behind the group removes the whole row
     */
    record Group(List<Integer> sequence, List<Integer> members, boolean removesRow) {}

    @Override
    public List<Integer> decidingColumns() {
        return groups.stream()
                .flatMap(group -> group.sequence().stream())
                .distinct()
                .toList();
    }

    @Override
    public Merged merge(Versions versions, MergeInput input) {
        Replay replay = new Replay(versions, input);
        int[] records = versions.newest();
        int[] kinds = new int[versions.keyCount()];
        for (int key = 0; key < kinds.length; key++) {
            kinds[key] = replay.playKey(versions.starts()[key], versions.starts()[key + 1]);
        }
        return new Merged(records, new Fold(kinds, replay::fold));
    }

    /** Goes through the versions once, and notes their steps for each group and for the columns outside groups. */
    private final class Replay {
        private static final int NONE = -1;

        private final Versions versions;
        private final MergeInput input;
        private final int[] kinds;
        private final byte[] plainSteps;
        private final byte[][] groupSteps;
        private final ColumnOrder[] orders;

        /** For each group, the record whose sequence the key's row has now. */
        private final int[] leading;

        Replay(Versions versions, MergeInput input) {
            this.versions = versions;
            this.input = input;
            kinds = input.kinds();
            plainSteps = new byte[versions.rowCount()];
            groupSteps = new byte[groups.size()][plainSteps.length];
            orders = groups.stream()
                    .map(group -> new ColumnOrder(
                            group.sequence().stream()
                                    .map(position -> input.column(position).flatten())
                                    .toList(),
                            false))
                    .toArray(ColumnOrder[]::new);
            leading = new int[groups.size()];
        }

        /** Returns the kind of the result. */
        int playKey(int from, int to) {
            if (to - from == 1) {
                reset(from);
                return Fold.OWN_KIND;
            }
            Arrays.fill(leading, NONE);
            boolean inserted = false;
            boolean removed = false;
            for (int i = from; i < to; i++) {
                int kind = kinds[versions.rows()[i]];
                if (Records.retracts(kind)) {
                    // A retraction that comes first gives the row its values, as in Paimon.
                    if (i == from) {
                        reset(i);
                    }
                    removed = !ignoresDeletes && retract(i, kind == Records.DELETE);
                } else {
                    plainSteps[i] = Step.APPLY;
                    advanceGroups(i, Step.APPLY);
                    inserted = true;
                    removed = false;
                }
            }
            return inserted && !removed ? Records.INSERT : Records.DELETE;
        }

        /** Returns whether the row is removed. */
        private boolean retract(int i, boolean isDelete) {
            if (groups.isEmpty() && !deletesRows) {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "The merge engine partial-update cannot take a delete record; set 'ignore-delete', "
                                + "'partial-update.remove-record-on-delete' or a sequence group");
            }
            advanceGroups(i, Step.RETRACT);
            boolean removes = groups.isEmpty();
            for (int group = 0; group < leading.length; group++) {
                removes |= groups.get(group).removesRow()
                        && Step.has(groupSteps[group][i], Step.RETRACT)
                        && leading[group] == versions.rows()[i];
            }
            if (isDelete && removes) {
                reset(i);
            }
            return isDelete && removes;
        }

        private void advanceGroups(int i, byte step) {
            int row = versions.rows()[i];
            for (int group = 0; group < leading.length; group++) {
                if (!orders[group].isAllNull(row)) {
                    boolean late = leading[group] != NONE && orders[group].compare(row, leading[group]) < 0;
                    groupSteps[group][i] = (byte) (groupSteps[group][i] | step | (late ? Step.LATE : Step.SKIP));
                    leading[group] = late ? leading[group] : row;
                }
            }
        }

        private void reset(int i) {
            plainSteps[i] = Step.RESET;
            for (int group = 0; group < leading.length; group++) {
                groupSteps[group][i] = Step.RESET;
                leading[group] = versions.rows()[i];
            }
        }

        Vector fold(int position) {
            Vector column = input.column(position);
            for (int group = 0; group < groupSteps.length; group++) {
                if (groups.get(group).sequence().contains(position)) {
                    return Choice.GROUP_SEQUENCE.fold(column, versions, groupSteps[group]);
                }
                if (groups.get(group).members().contains(position)) {
                    return functions
                            .getOrDefault(position, Choice.GROUP_MEMBER)
                            .fold(column, versions, groupSteps[group]);
                }
            }
            return Choice.LAST_NON_NULL.fold(column, versions, plainSteps);
        }
    }
}
