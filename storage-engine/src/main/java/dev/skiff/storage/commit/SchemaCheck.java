package dev.skiff.storage.commit;

import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.Features;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CarriedSchema;
import dev.skiff.storage.snapshot.TableStore;
import dev.skiff.storage.type.Field;
import java.util.List;
import java.util.stream.Stream;

/**
 * Whether files that were written under one schema may be committed under the latest. Columns are matched by id, so
 * after most changes they may: it is as if the commit had come first.
 */
public final class SchemaCheck {
    /** These decide where a row goes or what a write owes, and most can change only while a table is empty. */
    private static final List<String> BINDING_OPTIONS = List.of(
            "bucket",
            "bucket-function.type",
            "merge-engine",
            "changelog-producer",
            "deletion-vectors.enabled",
            "data-file.path-directory",
            "index-file-in-data-file-dir",
            "partition.default-name",
            "partition.legacy-name");

    private SchemaCheck() {}

    /** Throws CONFLICT unless the files fit. */
    public static void check(TableSchema used, TableState latest) {
        TableSchema current = latest.schema();
        if (current.equals(used)) {
            return;
        }
        if (!isSameTable(latest.store(), used)) {
            throw Conflicts.conflict(latest, "it was dropped and made again");
        }
        if (CarriedSchema.isReplacedSince(latest.store(), latest.snapshot(), used.id())) {
            throw Conflicts.conflict(latest, "it was replaced");
        }
        Features.checkStoredOptions(current, latest.store().paths().branch());
        Features.checkWritable(current);
        for (String option : BINDING_OPTIONS) {
            if (!used.options().string(option).equals(current.options().string(option))) {
                throw Conflicts.conflict(latest, "its option '" + option + "' was changed");
            }
        }
        if (!placingColumns(used).equals(placingColumns(current))) {
            throw Conflicts.conflict(latest, "its keys were changed");
        }
        for (Field column : current.rowType().fields()) {
            int before = used.rowType().indexOfId(column.id());
            if (!column.nullable()
                    && (before < 0 || used.rowType().field(before).nullable())) {
                throw Conflicts.conflict(latest, "its column '" + column.name() + "' was made NOT NULL");
            }
        }
    }

    /** A table that is made again has the same schema ids, but not the same times. */
    static boolean isSameTable(TableStore store, TableSchema schema) {
        return store.schemas().ids().contains(schema.id())
                && store.schemas().byId(schema.id()).equals(schema);
    }

    private static List<List<String>> placingColumns(TableSchema schema) {
        return Stream.of(schema.partitionPositions(), schema.keyPositions(), schema.bucketKeyPositions())
                .map(positions -> schema.rowType().project(positions).fields().stream()
                        .map(column -> column.id() + " " + column.type())
                        .toList())
                .toList();
    }
}
