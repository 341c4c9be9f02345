package dev.skiff.storage.auth;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.source.Split;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a user may see of a relation. Each scan asks the catalog, so a plan that is kept holds no rule, and must hold under any:
 * the relation promises no key, no bounds and no column without NULL. The caller's filters see only rows that have been
 * filtered and masked, so neither their results nor their errors tell of others.
 */
final class GuardedRelation implements Relation {
    private static final long FEWEST_ESTIMATED_ROWS = 1000;

    private final Guard guard;
    private final Relation whole;
    private final RowType rowType;

    /** By the columns that are read. A relation serves one run of a statement, which may repeat a scan for each of its rows. */
    private final Map<List<Integer>, Rules> asked = new ConcurrentHashMap<>();

    GuardedRelation(Guard guard, Relation whole) {
        this.guard = guard;
        this.whole = whole;
        rowType = guard.shown(whole.rowType());
    }

    Guard guard() {
        return guard;
    }

    Relation whole() {
        return whole;
    }

    @Override
    public String name() {
        return whole.name();
    }

    @Override
    public RowType rowType() {
        return rowType;
    }

    @Override
    public boolean isEndless() {
        return whole.isEndless();
    }

    /** Only the table's order of magnitude, for the order of joins. An estimate for a condition would tell of hidden rows. */
    @Override
    public RelationStatistics statistics(Predicate predicate, TaskContext context) {
        long rows = predicate.equals(Predicate.never())
                ? 0
                : whole.statistics(Predicate.always(), context).rowCount();
        long magnitude = FEWEST_ESTIMATED_ROWS;
        while (magnitude < rows / 3) {
            magnitude *= 10;
        }
        return RelationStatistics.ofRowCount(magnitude);
    }

    @Override
    public ScanPlan plan(ScanRequest request, TaskContext context) {
        List<Integer> read = Stream.of(
                        request.columns().stream(),
                        request.tested().stream(),
                        request.predicate()
                                .leaves()
                                .map(leaf -> rowType.indexOfId(leaf.field().id())))
                .flatMap(positions -> positions)
                .distinct()
                .sorted()
                .toList();
        Rules rules = asked.computeIfAbsent(read, columns -> guard.rulesFor(whole.rowType(), columns));
        if (rules.hideNothing() && !isEndless()) {
            return whole.plan(request, context);
        }
        // The counts of files, bytes and stored rows go to a tally that nobody reads.
        ScanPlan plan = discreetly(() -> whole.plan(rules.below(request), context.withTally(new Tally())));
        return new ScanPlan(
                plan.splits().stream()
                        .<Split>map(split -> new GuardedSplit(this, split, rules, request.columns()))
                        .toList(),
                ScanPlan.GUARDED);
    }

    /** Runs work on true rows. An error in data may quote a value, and one in a file has its partition in the path. */
    <T extends @Nullable Object> T discreetly(Supplier<T> work) {
        try {
            return work.get();
        } catch (SkiffException e) {
            if (!e.code().sqlState().matches("(22|23|58|XX).*|42501") || e.code() == ErrorCode.INVALID_ARGUMENT) {
                throw e;
            }
            throw new SkiffException(
                    e.code(),
                    "Reading " + name() + " under its catalog's row filter and column masks failed (" + e.code()
                            + "). The details are left out, since they may show a hidden value");
        }
    }
}
