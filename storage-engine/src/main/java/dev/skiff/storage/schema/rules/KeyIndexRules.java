package dev.skiff.storage.schema.rules;

import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.TypeKind;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What Paimon asks of a table with {@code pk-btree} or {@code pk-bitmap} indexes, which its own compactions build. */
public final class KeyIndexRules {
    private static final List<String> OPTIONS = List.of("pk-btree.index.columns", "pk-bitmap.index.columns");

    private KeyIndexRules() {}

    public static boolean asksForAny(TableOptions options) {
        return options.has(OPTIONS.get(0)) || options.has(OPTIONS.get(1));
    }

    static void check(TableSchema schema) {
        Set<String> indexed = new HashSet<>();
        for (String option : OPTIONS) {
            for (String name : schema.options().list(option)) {
                DataType type =
                        schema.rowType().field(schema.rowType().indexOf(name)).type();
                if (!type.kind().hasStatistics() || type.kind() == TypeKind.BINARY) {
                    throw ColumnRules.invalid(
                            "The index of the option '" + option + "' cannot hold '" + name + "', which is " + type);
                }
                if (!indexed.add(name)) {
                    throw ColumnRules.invalid("The column '" + name + "' can have only one primary-key index");
                }
                if (!schema.hasDeletionVectors()
                        || !schema.hidesLevel0()
                        || schema.bucketCount() == -1
                        || schema.overridesKeyOrder()) {
                    throw ColumnRules.invalid(
                            "The option '" + option + "' needs a primary key, a 'bucket' and"
                                    + " 'deletion-vectors.enabled', without 'deletion-vectors.merge-on-read' and 'pk-clustering-override'");
                }
            }
        }
    }
}
