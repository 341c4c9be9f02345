package dev.skiff.storage.transaction;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.Chain;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What keeps the two branches of a chain table in step, as in Paimon: a partition of deltas that is overwritten or dropped takes
 * its full partition along, which would else hide it; and no deltas may lose the last full partition that they can rest on.
 */
final class ChainRules {
    private ChainRules() {}

    /** Refuses a draft that would leave deltas without an anchor. */
    static void check(Draft draft, TaskContext context) {
        TableState base = draft.base();
        Chain chain = chainOf(draft).orElse(null);
        if (chain == null) {
            return;
        }
        boolean onFull = chain.isFull(base.store());
        TableState other =
                TableState.latest(base.store().existingBranch(onFull ? chain.deltaBranch() : chain.fullBranch()));
        NavigableSet<BinaryRow> before = chain.partitionsOf(onFull ? base : other, context);
        NavigableSet<BinaryRow> after = onFull ? chain.partitionsOf(draft.state(), context) : chain.inOrder(before);
        if (!onFull) {
            after.removeAll(overwritten(draft));
        }
        for (BinaryRow delta : chain.partitionsOf(onFull ? other : draft.state(), context)) {
            Optional<BinaryRow> anchor = chain.anchorOf(delta, before);
            if (anchor.isPresent()
                    && !before.contains(delta)
                    && !after.contains(delta)
                    && chain.anchorOf(delta, after).isEmpty()) {
                throw new SkiffException(
                        ErrorCode.INVALID_STATEMENT,
                        "The full partition " + chain.valuesOf(anchor.get()) + " of "
                                + base.store().name()
                                + " cannot be dropped: the deltas of " + chain.valuesOf(delta)
                                + " rest on it. Drop those first, or call sys.compact_chain_table for them");
            }
        }
    }

    /** Follows a commit that has landed. */
    static void afterCommit(Draft draft, TableHandle store, TaskContext context) {
        Chain chain = chainOf(draft).filter(links -> links.isDelta(store)).orElse(null);
        if (chain == null) {
            return;
        }
        TableHandle full = store.onBranch(chain.fullBranch());
        Set<BinaryRow> stale = overwritten(draft);
        try {
            // The first commit cannot be taken back, so it is too late to cancel.
            drop(full, chain, stale, context.withCancellation(new Cancellation()));
        } catch (SkiffException e) {
            throw new SkiffException(
                    ErrorCode.COMMIT_UNKNOWN,
                    "The change to " + store.key() + " is stored, but " + full.key()
                            + " may hide it until you drop its partitions "
                            + stale.stream().map(chain::valuesOf).toList() + ". " + e.getMessage(),
                    e);
        }
    }

    private static void drop(TableHandle full, Chain chain, Set<BinaryRow> partitions, TaskContext context) {
        List<Map<String, @Nullable Object>> present = chain.partitionsOf(TableState.latest(full), context).stream()
                .filter(partitions::contains)
                .map(chain::valuesOf)
                .toList();
        if (present.isEmpty()) {
            return;
        }
        TableTransaction transaction = TableTransaction.begin(full, context);
        try (TableWriter writer = transaction.newWriter(Map.of(), context)) {
            writer.dropPartitions(present);
            writer.finish();
            transaction.commit(context);
        } finally {
            transaction.rollback();
        }
        context.warn("Dropped " + present + " from " + full.key() + ", since their deltas were overwritten or dropped");
    }

    /** The chain, if the draft clears partitions of one of its branches. */
    private static Optional<Chain> chainOf(Draft draft) {
        TableHandle store = draft.base().store();
        return draft.cleared().isEmpty()
                ? Optional.empty()
                : Chain.of(draft.base().schema()).filter(chain -> chain.isFull(store) || chain.isDelta(store));
    }

    private static Set<BinaryRow> overwritten(Draft draft) {
        return draft.changes().buckets().stream()
                .map(BucketId::partition)
                .filter(draft.cleared()::contains)
                .collect(Collectors.toSet());
    }
}
