package dev.skiff.storage.stream;

import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.scan.Increment;
import dev.skiff.storage.schema.SystemFields;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.source.Split;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.List;

/** The kind of each change to a table and then the row, commit after commit. Where it starts is settled when it is made. */
public final class ChangeStream implements Relation {
    /** Planners take the larger input of a join as the one to stream through. */
    private static final long ENDLESS_ROWS = 1L << 40;

    private final TableHandle store;
    private final TableSchema schema;
    private final StreamOptions options;
    private final StreamStart start;

    private ChangeStream(TableHandle store, TableSchema schema) {
        this.store = store;
        this.schema = schema;
        this.options = StreamOptions.of(schema.options());
        this.start = StreamStart.of(store, schema.options(), options);
    }

    /** The stream that the options and hints of the schema describe. It keeps these columns if the table is altered. */
    public static Relation of(TableHandle store, TableSchema schema) {
        Features.checkReadable(schema);
        if (schema.hasPrimaryKey()) {
            MergeEngine.of(schema);
        }
        return new ChangeStream(store, schema);
    }

    @Override
    public String name() {
        return store.name().toString();
    }

    @Override
    public RowType rowType() {
        List<Field> fields = new ArrayList<>(schema.rowType().fields());
        fields.add(0, SystemFields.ROW_KIND);
        return new RowType(fields);
    }

    @Override
    public boolean isEndless() {
        return true;
    }

    @Override
    public RelationStatistics statistics(Predicate predicate, TaskContext context) {
        return RelationStatistics.ofRowCount(ENDLESS_ROWS);
    }

    @Override
    public ScanPlan plan(ScanRequest request, TaskContext planning) {

        Split endless = new Split() {
            @Override
            public long estimatedRows() {
                return 0;
            }

            @Override
            public BatchReader open(List<RowFilter> filters, TaskContext context) {
                CommitChanges changes = new CommitChanges(
                        store, schema, new ScanRequest(request.columns(), request.predicate()), filters, context);
                return new StreamReader(store, options, start, changes, context);
            }
        };
        String changes = Increment.hasChangelog(schema) ? "changelog" : "lookup";
        return new ScanPlan(
                List.of(endless),
                "read=stream, changes=" + (schema.hasPrimaryKey() ? changes : "appends") + ", from=" + start);
    }
}
