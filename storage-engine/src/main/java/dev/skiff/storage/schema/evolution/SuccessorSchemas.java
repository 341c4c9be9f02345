package dev.skiff.storage.schema.evolution;

import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.List;
import java.util.Map;

/** The schema of a table that replaces another in its folder, and goes on with its history. */
public final class SuccessorSchemas {
    /** With the partition columns, these say where the file of a manifest's entry lies. */
    private static final List<String> PATH_OPTIONS = List.of(
            "data-file.path-directory",
            "index-file-in-data-file-dir",
            "partition.default-name",
            "partition.legacy-name");

    private static final String ORC_INSTANTS = "orc.timestamp-ltz.legacy.type";

    private SuccessorSchemas() {}

    /**
     * What would be a new table's first schema, as the one after the current; that one itself if they say the same. A column
     * keeps its id if it keeps its name and type, so that no id ever stands for two things.
     */
    public static TableSchema after(TableSchema current, TableSchema first) {
        FieldIdCounter ids = new FieldIdCounter(current.highestFieldId());
        RowType columns = new RowType(first.rowType().fields().stream()
                .map(column -> current.rowType().fields().stream()
                        .filter(old -> isSameColumn(old, column))
                        .findFirst()
                        .map(old -> column.withId(old.id()).withType(old.type()))
                        .orElseGet(() -> ids.assign(column)))
                .toList());
        TableSchema next = new TableSchema(
                current.id(),
                columns,
                ids.highest(),
                first.partitionKeys(),
                first.primaryKeys(),
                first.options(),
                first.comment(),
                current.timeMillis());
        return next.equals(current) ? current : stamped(next, current.id() + 1, first.timeMillis());
    }

    /** The options that a successor gets unless it sets them, since Paimon reads all of history by the latest. */
    public static Map<String, String> inheritedOptions(TableSchema current) {
        TableOptions options = current.options();
        return options.has(ORC_INSTANTS) || options.string("file.format", "").equalsIgnoreCase("orc")
                ? Map.of(ORC_INSTANTS, options.string(ORC_INSTANTS, "true"))
                : Map.of();
    }

    /** The same definition under another id and time. */
    public static TableSchema stamped(TableSchema schema, long id, long timeMillis) {
        return new TableSchema(
                id,
                schema.rowType(),
                schema.highestFieldId(),
                schema.partitionKeys(),
                schema.primaryKeys(),
                schema.options(),
                schema.comment(),
                timeMillis);
    }

    /** Whether the manifests that were written under the old schema mean the same under the next. */
    public static boolean canShareHistory(TableSchema old, TableSchema next) {
        return old.partitionKeys().equals(next.partitionKeys())
                && old.partitionType().types().equals(next.partitionType().types())
                && PATH_OPTIONS.stream()
                        .allMatch(key ->
                                old.options().string(key).equals(next.options().string(key)));
    }

    private static boolean isSameColumn(Field one, Field other) {
        return one.name().equals(other.name())
                && new FieldIdCounter(0)
                        .assign(one)
                        .type()
                        .equals(new FieldIdCounter(0).assign(other).type());
    }
}
