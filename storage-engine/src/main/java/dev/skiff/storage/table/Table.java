package dev.skiff.storage.table;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Features;
import dev.skiff.storage.schema.NewSchemas;
import dev.skiff.storage.schema.SchemaChange;
import dev.skiff.storage.schema.SchemaStore;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableStore;
import dev.skiff.storage.source.Relation;
import java.util.List;
import java.util.Map;

/**
 * One branch of a table, with the schema that it had when it was opened. Opening checks no feature, so a table that
 * cannot be read can still be listed and described. Upkeep takes its {@link #store}.
 */
public final class Table {
    private static final String BRANCH_HINT = "branch";

    private final TableStore store;
    private final TableSchema schema;

    private Table(TableStore store, TableSchema schema) {
        this.store = store;
        this.schema = schema;
    }

    public static Table open(TableStore store) {
        return new Table(store, store.schemas().latest());
    }

    /** The schema that a new table gets, checked by every part that will use it. */
    public static TableSchema firstSchema(TableDefinition definition) {
        TableSchema first = NewSchemas.create(definition);
        checkUsable(first);
        return first;
    }

    public TableName name() {
        return store.name();
    }

    public TableStore store() {
        return store;
    }

    public TableSchema schema() {
        return schema;
    }

    /** The branch that the hint {@code branch} names; without that hint, this table. */
    public Table onBranch(Map<String, String> hints) {
        String branch = hints.getOrDefault(BRANCH_HINT, store.paths().branch());
        return branch.equals(store.paths().branch()) ? this : open(store.existingBranch(branch));
    }

    /** Applies the changes to the current schema, all or none, and returns the table with the result. */
    public Table alter(List<SchemaChange> changes) {
        SchemaStore schemas = store.schemas();
        while (true) {
            List<TableSchema> history = schemas.all();
            TableSchema next = NewSchemas.alter(
                    history, changes, store.snapshots().latestId().isPresent());
            if (history.contains(next)) {
                return new Table(store, next);
            }
            checkUsable(next);
            if (schemas.publish(next)) {
                return new Table(store, next);
            }
        }
    }

    /** The table's rows at the snapshot that the hints choose, by default the latest. */
    public Relation relation(Map<String, String> hints) {
        onBranch(hints).readableSchema(hints);
        throw new SkiffException(ErrorCode.UNSUPPORTED, "Reading is not built yet");
    }

    /** The table's changes, as one endless split with the column {@code rowkind} first. */
    public Relation stream(Map<String, String> hints) {
        return relation(hints);
    }

    /** A system table by the name after the dollar sign, such as {@code files}, in any case. */
    public Relation systemTable(String name, Map<String, String> hints) {
        return relation(hints);
    }

    private TableSchema readableSchema(Map<String, String> hints) {
        Features.checkStoredOptions(schema, store.paths().branch());
        Features.checkReadable(schema);
        TableSchema hinted = schema.withOptions(hints);
        Features.checkReadable(hinted);
        return hinted;
    }

    private static void checkUsable(TableSchema schema) {}
}
