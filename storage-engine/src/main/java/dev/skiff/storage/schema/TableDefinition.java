package dev.skiff.storage.schema;

import dev.skiff.storage.type.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What CREATE TABLE says. The columns' ids are ignored, and keys find their columns ignoring case. The options {@code
 * primary-key} and {@code partition} may stand for the two lists, as they do in Spark.
 */
public record TableDefinition(
        List<Field> columns,
        List<String> partitionKeys,
        List<String> primaryKeys,
        Map<String, String> options,
        @Nullable String comment) {

    public TableDefinition {
        columns = List.copyOf(columns);
        partitionKeys = List.copyOf(partitionKeys);
        primaryKeys = List.copyOf(primaryKeys);
        options = new TableOptions(options).asMap();
    }

    /** With those of the options that it does not set itself. */
    public TableDefinition withDefaults(Map<String, String> defaults) {
        Map<String, String> all = new LinkedHashMap<>(options);
        defaults.forEach(all::putIfAbsent);
        return new TableDefinition(columns, partitionKeys, primaryKeys, all, comment);
    }

    public TableDefinition without(String option) {
        Map<String, String> others = new LinkedHashMap<>(options);
        others.remove(option);
        return new TableDefinition(columns, partitionKeys, primaryKeys, others, comment);
    }
}
