package dev.skiff.sql.pipeline;

import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.Morsel;
import dev.skiff.sql.spill.BatchStore;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** The rows of nodes that are run once and read several times. They last as long as the scope that runs them. */
final class SharedResults {
    private final RunScope owner;
    private final IdentityHashMap<PlanNode, Result> results = new IdentityHashMap<>();

    SharedResults(RunScope owner) {
        this.owner = owner;
    }

    Flow open(PlanNode node) {
        return Flow.lazy(() -> Flow.of(Morsel.ofStored(resultOf(node).rows())));
    }

    private synchronized Result resultOf(PlanNode node) {
        return results.computeIfAbsent(node, Result::new);
    }

    private final class Result {
        private final PlanNode node;
        private BatchStore.@Nullable Sequence rows;

        Result(PlanNode node) {
            this.node = node;
        }

        synchronized BatchStore.Sequence rows() {
            if (rows == null) {
                BatchStore.Sequence stored =
                        BatchStore.memoryFirst(owner.workspace()).newSequence();
                BatchReader reader = owner.read(owner.open(node));
                for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                    stored.add(batch);
                }
                rows = stored;
            }
            return rows;
        }
    }
}
