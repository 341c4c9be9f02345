package dev.skiff.sql.pipeline;

import dev.skiff.sql.operator.SeenRows;
import dev.skiff.sql.spill.BatchStore;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import org.jspecify.annotations.Nullable;

/** Runs a {@link PlanNode.Recursive}, only as far as its rows are asked for. */
final class RecursiveReader implements BatchReader {
    static final int MAX_ROUNDS = 1_000_000;

    private final RunScope scope;
    private final PlanNode.Recursive node;
    private final Loop loop;
    private final SeenRows seen;

    private RunScope round;
    private BatchReader rows;
    private int rounds;

    /** The rows that this round reads, and those that it has found. */
    private BatchStore previousStore;

    private BatchStore store;
    private BatchStore.Sequence found;

    RecursiveReader(RunScope scope, PlanNode.Recursive node) {
        this.scope = scope;
        this.node = node;
        loop = Loop.overWorkingTable(scope, node.step(), node.name());
        seen = new SeenRows(node.types(), scope.workspace());
        round = scope.newPart();
        rows = round.read(round.open(node.seed()));
        store = BatchStore.memoryFirst(scope.workspace());
        previousStore = store;
        found = store.newSequence();
    }

    @Override
    public @Nullable Batch next() {
        while (true) {
            Batch batch = rows.next();
            Batch fresh = batch == null ? seen.nextPutAside() : node.distinct() ? seen.add(batch) : batch;
            if (fresh == null && found.rows() == 0) {
                return null;
            }
            if (fresh == null) {
                startRound();
            } else if (fresh.size() > 0) {
                found.add(fresh);
                return fresh;
            }
        }
    }

    @Override
    public void close() {
        round.close();
        previousStore.close();
        store.close();
        seen.close();
    }

    private void startRound() {
        if (++rounds > MAX_ROUNDS) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The recursive query " + node.name() + " passed the limit of " + MAX_ROUNDS
                            + " rounds; check the condition that should end it");
        }
        round.close();
        if (rounds > 1) {
            previousStore.close();
        }
        round = loop.roundWith(node.name(), found);
        rows = round.read(round.open(node.step()));
        previousStore = store;
        store = BatchStore.memoryFirst(scope.workspace());
        found = store.newSequence();
    }
}
