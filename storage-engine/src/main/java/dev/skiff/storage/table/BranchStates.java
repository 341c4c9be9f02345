package dev.skiff.storage.table;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.option.Change;
import dev.skiff.storage.option.KnownOptions;
import dev.skiff.storage.read.branch.BranchLayer;
import dev.skiff.storage.read.branch.ChainLayer;
import dev.skiff.storage.read.branch.Layer;
import dev.skiff.storage.read.branch.LayeredRelation;
import dev.skiff.storage.scan.BranchOptions;
import dev.skiff.storage.scan.Chain;
import dev.skiff.storage.scan.Levels;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.scan.TimeTravel;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.source.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The branches that one read of a table takes partitions from, all at the moment that it asks for. No state has an option that
 * names a place in history.
 *
 * @param all in the order of {@link BranchOptions#readOrder}
 */
record BranchStates(TableState own, List<TableState> all, Optional<Chain> chain) {
    private static final String NUMBERED = "table-read.sequence-number.enabled";

    /**
     * Opens the other branches.
     *
     * @param current the table's present state, with the hints
     * @param reader gives another branch's present state, with the given hints
     */
    static BranchStates of(
            TableState current, Map<String, String> hints, BiFunction<Table, Map<String, String>, TableState> reader) {
        TableHandle store = current.store();
        TableOptions options = current.schema().options();
        if (Table.isIncremental(options)) {
            throw refusal(current, "read the changes of");
        }
        TableState past = TimeTravel.resolve(current);
        TableState own = settled(past, options);
        Map<String, String> shared =
                new HashMap<>(withoutPosition(new TableOptions(hints)).asMap());
        List<TableState> all = new ArrayList<>();
        for (String branch : BranchOptions.readOrder(store, current.schema())) {
            if (branch.equals(store.paths().branch())) {
                all.add(own);
            } else {
                TableState present = reader.apply(open(store, branch), shared);
                TableState then = atSameTime(present, options, past.snapshot());
                // A branch may have been altered along with the table, and not written since.
                TableState other = settled(
                        LayeredRelation.areAlike(own, then) ? then : then.withSchema(present.schema()), options);
                LayeredRelation.checkAlike(own, other);
                all.add(other);
            }
        }
        return new BranchStates(own, all, Chain.of(current.schema()));
    }

    /** The error for a read of commits, which belong to one branch. */
    static SkiffException refusal(TableState table, String action) {
        String remedy = Chain.of(table.schema())
                .map(chain -> "Read " + table.store().name().onBranch(chain.deltaBranch()))
                .orElse("Name that branch or, for the table's own commits, give its option as a hint of ''");
        return new SkiffException(
                ErrorCode.UNSUPPORTED,
                "Cannot " + action + " " + table.store().key() + ", whose partitions come from the branches "
                        + BranchOptions.readOrder(table.store(), table.schema()) + ". " + remedy);
    }

    /** The rows on some levels, in the columns that the view gives a state. */
    LayeredRelation relation(Levels levels, Function<TableState, Relation> view) {
        List<BranchLayer> branches =
                all.stream().map(state -> new BranchLayer(state, levels, view)).toList();
        List<Layer> layers = new ArrayList<>(branches);
        chain.ifPresent(links -> layers.set(2, new ChainLayer(links, branches.get(1), branches.get(2))));
        return new LayeredRelation(branches.get(all.indexOf(own)), layers);
    }

    private static Table open(TableHandle store, String branch) {
        return Table.find(store.onBranch(branch))
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.UNKNOWN_OBJECT,
                        "The options of " + store.key() + " take partitions from the branch '" + branch
                                + "', which does not exist. Create it, or RESET the option that names it"));
    }

    /** Each branch numbers its own snapshots, so a place in history is carried over by a tag of the same name, or by its time. */
    private static TableState atSameTime(TableState other, TableOptions wanted, @Nullable Snapshot own) {
        String key = TimeTravel.positionOption(wanted).orElse(null);
        if (key == null || own == null) {
            return other;
        }
        TableHandle store = other.store();
        boolean byTime = key.equals(TimeTravel.TIMESTAMP) || key.equals(TimeTravel.TIMESTAMP_MILLIS);
        boolean byName = key.equals("scan.tag-name") || key.equals("scan.version");
        if (byName && store.tags().find(wanted.string(key, "")).isPresent()) {
            return at(other, key, wanted.string(key, ""));
        }
        long millis = byTime ? TimeTravel.timeMillis(wanted) : own.timeMillis();
        long earliest = store.snapshots().earliestId().orElse(Snapshot.FIRST_ID);
        if (earliest > Snapshot.FIRST_ID || store.snapshots().atOrBefore(millis).isPresent()) {
            return at(other, TimeTravel.TIMESTAMP_MILLIS, Long.toString(millis));
        }
        // For a snapshot's id Paimon takes a younger branch as of its first commit.
        return key.equals(TimeTravel.SNAPSHOT_ID) && other.snapshot() != null
                ? at(other, key, Long.toString(Snapshot.FIRST_ID))
                : new TableState(store, other.schema(), null);
    }

    private static TableState at(TableState state, String key, String value) {
        return TimeTravel.resolve(state.withSchema(state.schema().withOptions(Map.of(key, value))));
    }

    private static TableOptions withoutPosition(TableOptions options) {
        Map<String, String> rest = new LinkedHashMap<>(options.asMap());
        rest.keySet()
                .removeIf(key -> KnownOptions.find(key)
                        .filter(option -> option.change() == Change.HINT_ONLY
                                || option.key().equals("scan.mode"))
                        .isPresent());
        return new TableOptions(rest);
    }

    /** The table's present options decide the columns of every branch's audit log. */
    private static TableState settled(TableState state, TableOptions table) {
        TableOptions options =
                withoutPosition(state.schema().options()).with(Map.of(NUMBERED, String.valueOf(table.flag(NUMBERED))));
        return state.withSchema(state.schema().with(options));
    }
}
