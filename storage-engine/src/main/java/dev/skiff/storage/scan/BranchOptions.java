package dev.skiff.storage.scan;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import java.util.List;
import java.util.function.Supplier;

/** The options by which a table takes partitions from other branches. */
public final class BranchOptions {
    public static final String FALLBACK = "scan.fallback-branch";
    public static final String PRIMARY = "scan.primary-branch";

    /** Each names a branch. */
    private static final List<String> KEYS = List.of(FALLBACK, PRIMARY, Chain.FULL_BRANCH, Chain.DELTA_BRANCH);

    private BranchOptions() {}

    /**
     * The branches that a batch read takes partitions from, the preferred one first. It is the branch alone, a pair, or the branch
     * and then the full and the delta branch of its chain.
     */
    public static List<String> readOrder(TableHandle store, TableSchema schema) {
        String own = store.paths().branch();
        if (Chain.isEnabled(schema)) {
            return Chain.of(schema)
                    .filter(chain -> !chain.isFull(store) && !chain.isDelta(store))
                    .map(chain -> List.of(own, chain.fullBranch(), chain.deltaBranch()))
                    .orElse(List.of(own));
        }
        String fallback = schema.options().string(FALLBACK, "");
        String other = fallback.isBlank() ? schema.options().string(PRIMARY, "") : fallback;
        if (other.isBlank() || other.equals(own)) {
            return List.of(own);
        }
        return fallback.isBlank() ? List.of(other, own) : List.of(own, other);
    }

    public static boolean readsOthers(TableHandle store, TableSchema schema) {
        return readOrder(store, schema).size() > 1;
    }

    /** Refuses options that CREATE or ALTER has set, unless their branches are among those that there are beside main. */
    public static void checkSet(TableOptions before, TableOptions after, Supplier<List<String>> branches) {
        for (String key : KEYS) {
            String branch = after.string(key, "");
            if (branch.isBlank() || branch.equals(before.string(key, ""))) {
                continue;
            }
            if (!branch.equals(TablePaths.MAIN_BRANCH) && !branches.get().contains(branch)) {
                throw new SkiffException(
                        ErrorCode.UNKNOWN_OBJECT,
                        "The option '" + key + "' names the branch '" + branch
                                + "', which does not exist. Call sys.create_branch first, and then set it by ALTER TABLE");
            }
            checkApart(after, FALLBACK, PRIMARY, !after.string(PRIMARY, "").isBlank(), "cannot both be set");
            checkApart(
                    after,
                    Chain.FULL_BRANCH,
                    Chain.DELTA_BRANCH,
                    after.string(Chain.FULL_BRANCH).equals(after.string(Chain.DELTA_BRANCH)),
                    "must name two branches");
        }
    }

    /** Refuses an action, such as "delete", on a branch that the table's options name. */
    public static void checkUnnamed(TableHandle table, String branch, String action) {
        TableOptions options = table.schemas().latest().options();
        for (String key : KEYS) {
            if (options.string(key, "").equals(branch)) {
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "Cannot " + action + " the branch '" + branch + "': " + table.key() + " has it as its '" + key
                                + "'. RESET that option first");
            }
        }
    }

    private static void checkApart(TableOptions options, String first, String second, boolean clash, String rule) {
        if (clash && !options.string(first, "").isBlank()) {
            throw new SkiffException(
                    ErrorCode.INVALID_DEFINITION, "The options '" + first + "' and '" + second + "' " + rule);
        }
    }
}
