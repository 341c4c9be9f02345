package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.Explainable;
import dev.skiff.sql.command.KeptPlans;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.hash.KeyTable;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.OnConflict.Resolution;
import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.source.ComputedRelation;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.InputRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** INSERT with ON CONFLICT. The rows that a plain INSERT would write become the source of a MERGE; see {@link ConflictMerge}. */
public final class InsertOnConflict implements Explainable {
    /** What a plan was made for. The source's size chooses the join, and is told apart by powers of sixteen. */
    private record Shape(RowType columns, List<Integer> filled, boolean mayRepeatKeys, int magnitude) {}

    private final Statement.OnConflict statement;
    private final InsertSource source;
    private @Nullable Shape planned;
    private KeptPlans plans = new KeptPlans();

    /** The rows of the run in progress, which the kept plans read. */
    private volatile BatchStore.@Nullable Sequence proposed;

    public InsertOnConflict(Statement.OnConflict statement, InsertSource source) {
        this.statement = statement;
        this.source = source;
    }

    @Override
    public Outcome execute(Execution execution, Batch parameters) {
        try (Run run = new Run(execution)) {
            return run.table.write(writer -> {
                writer.expectChanges();
                ChangedRows keys = new ChangedRows(run.table, run.workspace);
                boolean refusesRepeats = statement.resolution() == Resolution.UPDATE && !source.isOneRow();
                List<Integer> filled = source.feed(execution, run.table, parameters, rows -> {
                    Batch complete = run.withDefaults(rows);
                    run.add(complete);
                    if (refusesRepeats) {
                        keys.add(complete);
                    }
                });
                keys.checkEachProposedOnce();
                return run.merge(writer, filled, !refusesRepeats && run.rows.rows() > 1, parameters, changed -> {});
            });
        }
    }

    /** Runs of one row each, and of different keys, are one MERGE. */
    @Override
    public long[] executeFirst(Execution execution, Iterable<Batch> parameterRows) {
        try (Run run = new Run(execution)) {
            if (!source.isOneRow() || !run.merge.actsOnRowsAlone()) {
                return Explainable.super.executeFirst(execution, parameterRows);
            }
            List<Integer> key = run.table.schema().primaryKeyPositions();
            KeyTable seen = KeyTable.of(TargetTable.types(run.table.identity()), execution.context());
            KeyTable.Lookup inserter = seen.inserter();
            List<Batch> rows = new ArrayList<>();
            List<Integer> filled = List.of();
            for (Batch parameters : parameterRows) {
                execution.context().checkCancelled();
                filled = source.feed(execution, run.table, parameters, row -> rows.add(run.withDefaults(row)));
                inserter.ids(rows.get(rows.size() - 1).project(key));
                if (seen.size() < rows.size()
                        || rows.size() == execution.context().batchSize()) {
                    break;
                }
            }
            long[] counts = new long[seen.size()];
            run.add(Batch.concat(run.table.columns().types(), rows.subList(0, counts.length)));
            List<Integer> given = filled;
            run.table.write(writer -> {
                writer.expectChanges();
                return run.merge(writer, given, false, parameterRows.iterator().next(), changed -> {
                    long[] ordinals = OutputColumns.longs(changed.column(changed.columnCount() - 1));
                    for (int row = 0; row < changed.size(); row++) {
                        counts[(int) ordinals[row]]++;
                    }
                });
            });
            return counts;
        }
    }

    @Override
    public void inferParameters(Execution execution, DataType[] types) {
        source.inferParameters(execution, types);
        try (Run run = new Run(execution)) {
            Rewrite.Selection selection = run.selection(run.table.allPositions(), false);
            plans.inferParameters(execution, selection.query(), TargetTable.types(selection.targets()), types);
        }
    }

    @Override
    public List<String> explain(Execution execution, Batch parameters, boolean analyze) {
        try (Run run = new Run(execution)) {
            List<Integer> filled =
                    source.feed(execution, run.table, parameters, rows -> run.add(run.withDefaults(rows)));
            return run.table.explain(
                    "Merge", run.bind(filled, run.rows.rows() > 1, parameters).explain(analyze));
        }
    }

    /** One execution, with the rows that it proposes. */
    private final class Run implements AutoCloseable {
        private final Execution execution;
        private final TargetTable table;
        private final ConflictMerge merge;
        private final Workspace workspace;
        private final BatchStore.Sequence rows;

        Run(Execution execution) {
            this.execution = execution;
            table = new TargetTable(execution, statement.insert().target());
            merge = new ConflictMerge(statement, table);
            workspace = new Workspace(execution.context());
            rows = BatchStore.memoryFirst(workspace).newSequence();
        }

        Batch withDefaults(Batch given) {
            return new InputRules(table.name(), table.columns(), execution.context()).withDefaults(given);
        }

        void add(Batch complete) {
            List<Vector> columns = new ArrayList<>(complete.columns());
            long[] ordinals =
                    LongStream.range(rows.rows(), rows.rows() + complete.size()).toArray();
            columns.add(new LongVector(SimpleType.BIGINT, ordinals, null, complete.size()));
            rows.add(new Batch(columns, complete.size()));
        }

        long merge(
                TableWriter writer,
                List<Integer> filled,
                boolean mayRepeatKeys,
                Batch parameters,
                Consumer<Batch> onChanged) {
            BatchReader changes = bind(filled, mayRepeatKeys, parameters).open();
            return Merge.apply(merge.clauses(filled), table, writer, changes, onChanged, execution.context());
        }

        KeptPlans.Bound bind(List<Integer> filled, boolean mayRepeatKeys, Batch parameters) {
            Rewrite.Selection selection = selection(filled, mayRepeatKeys);
            KeptPlans.Bound bound =
                    plans.bind(execution, selection.query(), TargetTable.types(selection.targets()), parameters);
            table.checkTypes(selection.targets(), bound.columns());
            return bound;
        }

        Rewrite.Selection selection(List<Integer> filled, boolean mayRepeatKeys) {
            proposed = rows;
            long count = Math.max(1, rows.rows());
            Shape shape = new Shape(table.columns(), filled, mayRepeatKeys, Long.numberOfLeadingZeros(count) / 4);
            if (!shape.equals(planned)) {
                planned = shape;
                plans = new KeptPlans(new ComputedRelation(
                        ConflictMerge.SOURCE,
                        merge.sourceColumns(),
                        count,
                        context -> Objects.requireNonNull(proposed).read()));
            }
            Rewrite.Selection changes = merge.selection(filled, mayRepeatKeys);
            return statement.update() == null
                    ? changes
                    : new Rewrite.Selection(Rewrite.afterWith(statement.with(), changes.query()), changes.targets());
        }

        @Override
        public void close() {
            proposed = null;
            rows.clear();
            workspace.close();
        }
    }
}
