package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.commit.FileHistory;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SuccessorSchemas;
import dev.skiff.storage.type.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What CREATE TABLE does with the option {@code path}, where a table may already lie. */
final class ExternalFolders {
    private ExternalFolders() {}

    /** The schema to register. If the folder has one, that is it, since its files are read by its ids. */
    static TableSchema schemaAt(String path, TableName name, TableSchema wanted, FileIo io, boolean withRows) {
        Location folder =
                path.contains("://") ? Location.ofUri(path) : Storage.of(path).location();
        Optional<TableSchema> stored =
                FileHistory.tableAt(name, io, folder).schemas().findLatest();
        if (stored.isPresent() && withRows) {
            throw new SkiffException(ErrorCode.ALREADY_EXISTS, "The folder " + folder + " already has a table");
        }
        stored.ifPresent(schema -> checkAgrees(schema, wanted, folder));
        TableSchema schema = stored.orElse(wanted);
        return schema.with(schema.options().with(Map.of(Catalog.PATH, folder.toUri())));
    }

    private static void checkAgrees(TableSchema stored, TableSchema wanted, Location folder) {
        Set<String> otherOptions =
                wanted.options().overridesOf(stored.options()).keySet();
        // A column gets the stored one's id only if it has its name and type.
        if (!ids(SuccessorSchemas.after(stored, wanted)).equals(ids(stored))
                || !stored.primaryKeys().equals(wanted.primaryKeys())
                || !stored.partitionKeys().equals(wanted.partitionKeys())
                || !otherOptions.isEmpty()) {
            throw new SkiffException(
                    ErrorCode.INVALID_DEFINITION,
                    "The table in " + folder + " is not as defined: it has the columns " + stored.rowType()
                            + ", the primary key " + stored.primaryKeys() + " and the partition key "
                            + stored.partitionKeys()
                            + (otherOptions.isEmpty() ? "" : ", and other values of " + otherOptions));
        }
    }

    private static List<Integer> ids(TableSchema schema) {
        return schema.rowType().fields().stream().map(Field::id).toList();
    }
}
