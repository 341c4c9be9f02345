package dev.skiff.storage.auth;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.source.ComputedRelation;
import dev.skiff.storage.source.Split;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A split of true rows, shown under a scan's rules.
 *
 * @param wanted the positions in the relation of the columns to return
 */
record GuardedSplit(GuardedRelation relation, Split whole, Rules rules, List<Integer> wanted) implements Split {
    /** How long a stream goes on showing rows before it asks for its rules again. */
    private static final Duration STREAM_TRUST = Duration.ofSeconds(1);

    @Override
    public long estimatedRows() {
        return whole.estimatedRows();
    }

    @Override
    public BatchReader open(List<RowFilter> filters, TaskContext context) {
        List<RowFilter> moved = filters.stream()
                .<RowFilter>map(filter -> new Moved(filter, amongRead(filter.columns())))
                .toList();
        BatchReader rows = relation.discreetly(() -> whole.open(List.of(), context.withTally(new Tally())));
        return ComputedRelation.narrow(new Shown(rows), moved, amongRead(wanted));
    }

    private List<Integer> amongRead(List<Integer> positions) {
        if (!rules.read().containsAll(positions)) {
            throw new IllegalStateException("A filter needs a column that its scan has not named");
        }
        return positions.stream().map(rules.read()::indexOf).toList();
    }

    /** A filter, with its columns as positions among those that are read. */
    private record Moved(RowFilter filter, List<Integer> columns) implements RowFilter {
        @Override
        public int select(Batch batch, int[] passed) {
            return filter.select(batch, passed);
        }
    }

    private final class Shown implements BatchReader {
        private final BatchReader rows;
        private long askedAtNanos = System.nanoTime();

        Shown(BatchReader rows) {
            this.rows = rows;
        }

        @Override
        public @Nullable Batch next() {
            Batch batch = relation.<@Nullable Batch>discreetly(rows::next);
            if (batch == null) {
                return null;
            }
            if (relation.isEndless() && System.nanoTime() - askedAtNanos > STREAM_TRUST.toNanos()) {
                checkSameRules();
            }
            return relation.discreetly(() -> rules.apply(batch));
        }

        /** What a stream has shown so far would not add up with changes under other rules. */
        private void checkSameRules() {
            Rules now = relation.guard().rulesFor(relation.whole().rowType(), rules.read());
            if (!now.answers().equals(rules.answers())) {
                throw new SkiffException(
                        ErrorCode.ACCESS_DENIED,
                        "The stream cannot go on: the catalog has changed the row filter or column masks of "
                                + relation.name() + ". Start it again");
            }
            askedAtNanos = System.nanoTime();
        }

        @Override
        public void close() {
            rows.close();
        }
    }
}
