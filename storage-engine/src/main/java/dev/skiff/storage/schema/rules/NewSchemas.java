package dev.skiff.storage.schema.rules;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.ColumnDirectives;
import dev.skiff.storage.schema.evolution.FieldIdCounter;
import dev.skiff.storage.schema.evolution.SchemaChange;
import dev.skiff.storage.schema.evolution.SchemaEditor;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes the schemas that CREATE and ALTER store, in the form in which Paimon accepts them. */
public final class NewSchemas {
    private NewSchemas() {}

    /** The first schema of a table. */
    public static TableSchema create(TableDefinition definition) {
        Map<String, String> options = new LinkedHashMap<>(definition.options());
        GivenOptions.checkStorable(definition.options());
        FormatRules.addDefaults(options);
        RowType declared = new RowType(definition.columns());
        ColumnRules.checkNames(declared, "");
        List<String> primaryKeys = keys(declared, definition.primaryKeys(), options, "primary-key");
        List<String> partitionKeys = keys(declared, definition.partitionKeys(), options, "partition");
        FieldIdCounter ids = new FieldIdCounter(-1);
        RowType columns = new RowType(declared.fields().stream()
                .map(column -> ColumnDirectives.apply(column, options))
                .map(column -> ids.assign(primaryKeys.contains(column.name()) ? column.withNullable(false) : column))
                .toList());
        TableSchema schema = assemble(0, columns, ids, partitionKeys, primaryKeys, options, definition.comment());
        Features.checkWritable(schema);
        GivenOptions.checkHaveEffect(definition.options(), schema);
        ColumnKindRules.checkGiven(definition.options(), schema);
        return schema;
    }

    /** The schema that follows the current one; that one itself if the changes leave it as it is. */
    public static TableSchema alter(TableSchema current, List<SchemaChange> changes, boolean hasFiles) {
        Map<String, String> given = optionsSetBy(changes);
        GivenOptions.checkStorable(given);
        SchemaEditor editor = new SchemaEditor(current, hasFiles);
        changes.forEach(editor::apply);
        TableSchema next = editor.result();
        GivenOptions.checkHaveEffect(given, next);
        ColumnKindRules.checkGiven(given, next);
        // A feature that Skiff lacks can be switched off, but not on, and no column can change while it is on.
        if (Features.isWritable(current) || !next.rowType().equals(current.rowType())) {
            Features.checkWritable(next);
        }
        boolean unchanged = next.equals(new TableSchema(
                next.id(),
                current.rowType(),
                current.highestFieldId(),
                current.partitionKeys(),
                current.primaryKeys(),
                current.options(),
                current.comment(),
                next.timeMillis()));
        return unchanged ? current : next;
    }

    private static Map<String, String> optionsSetBy(List<SchemaChange> changes) {
        Map<String, String> options = new LinkedHashMap<>();
        for (SchemaChange change : changes) {
            if (change instanceof SchemaChange.SetOption set) {
                options.put(set.key(), set.value());
            }
        }
        return options;
    }

    /** The schema part way through an ALTER. The rules for a whole schema are not checked, so it must not be stored. */
    public static TableSchema draft(TableSchema current, List<SchemaChange> changes) {
        SchemaEditor editor = new SchemaEditor(current, false);
        changes.forEach(editor::apply);
        return editor.draft();
    }

    public static TableSchema assemble(
            long id,
            RowType columns,
            FieldIdCounter ids,
            List<String> partitionKeys,
            List<String> primaryKeys,
            Map<String, String> givenOptions,
            @Nullable String comment) {
        Map<String, String> options = ColumnOptions.mapNames(
                givenOptions, (key, name) -> columnName(columns, name, "The option '" + key + "'"));
        TableOptions typed = new TableOptions(options);
        if (primaryKeys.isEmpty()
                && typed.integer("bucket", -1) > 0
                && typed.list("bucket-key").isEmpty()) {
            options.put("bucket-key", widestBucketKey(columns, partitionKeys, typed));
        }
        TableSchema schema = new TableSchema(
                id,
                columns,
                ids.highest(),
                partitionKeys,
                primaryKeys,
                new TableOptions(options),
                comment,
                System.currentTimeMillis());
        ColumnRules.check(schema);
        OptionRules.check(schema);
        ColumnKindRules.check(schema);
        if (Features.isWritable(schema)) {
            FormatRules.check(schema);
        }
        return schema;
    }

    /** Paimon refuses a bucketed append table without a bucket key, so it gets one of every column that can be in it. */
    private static String widestBucketKey(RowType columns, List<String> partitionKeys, TableOptions options) {
        Predicate<Field> hashable = column -> ColumnRules.canHash(column.type(), options);
        List<String> names = columns.fields().stream()
                .filter(hashable)
                .map(Field::name)
                .filter(name -> !partitionKeys.contains(name) && !name.contains(",") && name.equals(name.strip()))
                .toList();
        if (names.isEmpty()) {
            throw ColumnRules.invalid("The option 'bucket' needs a column to choose buckets by, and the table has none"
                    + " that can: partition columns and nested ones cannot");
        }
        return String.join(",", names);
    }

    private static List<String> keys(
            RowType columns, List<String> declared, Map<String, String> options, String option) {
        List<String> fromOption = new TableOptions(options).list(option);
        options.remove(option);
        String what = option.equals("partition") ? "The partition key" : "The primary key";
        if (!declared.isEmpty() && !fromOption.isEmpty()) {
            throw ColumnRules.invalid(what + " is given twice: in the statement, and as the option '" + option + "'");
        }
        List<String> keys = new ArrayList<>();
        for (String name : declared.isEmpty() ? fromOption : declared) {
            String exact = columnName(columns, name, what);
            if (keys.contains(exact)) {
                throw ColumnRules.invalid(what + " names the column '" + exact + "' twice");
            }
            keys.add(exact);
        }
        return keys;
    }

    private static String columnName(RowType columns, String name, String user) {
        return Names.match(name, columns.names())
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.UNKNOWN_COLUMN,
                        user + " names the column '" + name + "', which is not among " + columns.names()));
    }
}
