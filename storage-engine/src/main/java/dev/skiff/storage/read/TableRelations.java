package dev.skiff.storage.read;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.merge.ChangeRule;
import dev.skiff.storage.read.change.DifferenceRelation;
import dev.skiff.storage.scan.Increment;
import dev.skiff.storage.scan.Levels;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.scan.TimeTravel;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.source.Relation;
import java.util.List;

/**
 * The ways to read a table. Where a state's schema carries hints for time travel or an incremental read, {@link #of},
 * {@link #auditLog} and {@link #readOptimized} follow them.
 */
public final class TableRelations {
    public static final String ROW_FILE = "_ROW_FILE";
    public static final String ROW_POSITION = "_ROW_POSITION";

    private static final String AUDIT_LOG = "$audit_log";

    private TableRelations() {}

    /** The table's rows. */
    public static Relation of(TableState state) {
        return hinted(state, "", Levels.VISIBLE);
    }

    /** The kind of each record and then its columns, with retractions kept. */
    public static Relation auditLog(TableState state) {
        return hinted(state, AUDIT_LOG, Levels.VISIBLE);
    }

    /** The rows of a table with row tracking, and then their {@code _ROW_ID} and {@code _SEQUENCE_NUMBER}. */
    public static Relation rowTracking(TableState current) {
        Features.checkUnguarded(current.schema());
        TableState state = TimeTravel.resolve(current);
        String name = name(state, "$row_tracking");
        Increment increment = Increment.of(state.store(), state.schema()).orElse(null);
        if (!RowTracking.isOn(state.schema()) || increment instanceof Increment.Difference) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    name + " needs the option '" + RowTracking.OPTION + "' = 'true', and cannot show a difference");
        }
        Shape shape = Shape.ofTrackedRows(state.schema());
        return increment instanceof Increment.Stored stored
                ? new FileRelation(
                        name,
                        new TableState(state.store(), state.schema(), null),
                        shape,
                        new FileRelation.Added(stored.manifests()))
                : new FileRelation(name, state, shape, new FileRelation.Live(Levels.VISIBLE));
    }

    /** The rows as of the last full compaction, which need no merge. */
    public static Relation readOptimized(TableState state) {
        return hinted(state, "$ro", Levels.TOP);
    }

    /**
     * Adds the column {@code _shard} to a relation that shows a table at one moment, and returns any other as it is. The
     * shard runs from 0 to 1023, divides the rows evenly, and depends only on the snapshot.
     */
    public static Relation withShard(Relation relation) {
        return relation instanceof FileRelation files ? files.withShard() : relation;
    }

    /** The rows for an UPDATE or DELETE. Those of an append table end in {@link #ROW_FILE} and {@link #ROW_POSITION}. */
    public static Relation forChanging(TableState state) {
        TableSchema schema = state.schema();
        Features.checkUnguarded(schema);
        Shape shape = schema.hasPrimaryKey() ? Shape.ofRows(schema) : Shape.ofLocatedRows(schema);
        // Rows that are still pending came after the transaction had placed the others, and count as later than it.
        return new FileRelation(
                name(state, ""),
                state.withSchema(schema.withoutPendingRows()),
                shape,
                new FileRelation.Live(Levels.VISIBLE));
    }

    /** The rows, and then the {@link #ROW_FILE} and the {@link #ROW_POSITION} of the record that each comes from. */
    public static Relation located(TableState state) {
        Features.checkUnguarded(state.schema());
        return new FileRelation(
                name(state, ""), state, Shape.ofLocatedRows(state.schema()), new FileRelation.Live(Levels.VISIBLE));
    }

    /** The rows on some levels, in the columns of an audit log, each as +I. Pending rows become changes when they are placed. */
    public static Relation asInserts(TableState state, Levels levels) {
        Features.checkUnguarded(state.schema());
        TableState placed = state.withSchema(state.schema().withoutPendingRows());
        return new FileRelation(
                name(state, ""), placed, Shape.ofInserts(state.schema()), new FileRelation.Live(levels));
    }

    /** The records of the files that the manifests add, as they are stored, in the columns of an audit log. */
    public static Relation addedRecords(TableHandle store, TableSchema schema, List<ManifestFile> manifests) {
        Features.checkUnguarded(schema);
        TableState noDeletions = new TableState(store, schema, null);
        return new FileRelation(
                name(noDeletions, ""), noDeletions, Shape.ofChanges(schema), new FileRelation.Added(manifests));
    }

    /** The changelog that leads from one state to another of the same schema, in the columns of an audit log. */
    public static Relation changes(TableState before, TableState after, Levels levels) {
        TableSchema schema = after.schema();
        Features.checkUnguarded(schema);
        return new DifferenceRelation(
                name(after, ""), before, after, levels, ChangeRule.of(schema), Shape.ofChanges(schema));
    }

    /** As {@link #changes}, for exactly the rows that queries see. */
    public static Relation netChanges(TableState before, TableState after) {
        TableSchema schema = after.schema();
        Features.checkUnguarded(schema);
        return new DifferenceRelation(
                name(after, ""),
                before,
                after,
                Levels.VISIBLE,
                ChangeRule.of(schema).ignoringNothing(),
                Shape.ofChanges(schema));
    }

    private static Relation hinted(TableState current, String suffix, Levels levels) {
        Features.checkUnguarded(current.schema());
        TableState state = TimeTravel.resolve(current);
        TableHandle store = state.store();
        TableSchema schema = state.schema();
        String name = name(state, suffix);
        Shape shape = suffix.equals(AUDIT_LOG) ? auditShape(current, schema) : Shape.ofRows(schema);
        Increment increment = Increment.of(store, schema).orElse(null);
        if (increment instanceof Increment.Difference difference) {
            TableState before = new TableState(store, schema, difference.before());
            TableState after = new TableState(store, schema, difference.after());
            return new DifferenceRelation(name, before, after, levels, ChangeRule.newRowsOnly(), shape);
        }
        if (increment instanceof Increment.Stored stored) {
            return new FileRelation(
                    name, new TableState(store, schema, null), shape, new FileRelation.Added(stored.manifests()));
        }
        return new FileRelation(name, state, shape, new FileRelation.Live(levels));
    }

    /** The present options decide the columns, whichever snapshot is read. */
    private static Shape auditShape(TableState current, TableSchema read) {
        return current.schema().options().flag("table-read.sequence-number.enabled")
                ? Shape.ofNumberedChanges(read)
                : Shape.ofChanges(read);
    }

    private static String name(TableState state, String suffix) {
        TableHandle store = state.store();
        return store.name()
                + (store.paths().isMain() ? "" : "$branch_" + store.paths().branch())
                + suffix;
    }
}
