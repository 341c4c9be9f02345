package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.commit.FileHistory;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SuccessorSchemas;
import dev.skiff.storage.type.Field;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What CREATE TABLE does with the option {@code path} when a table already lies there. */
final class ExternalFolders {
    private ExternalFolders() {}

    /**
     * The schema to register: the folder's own, whose ids its files are read by. None if the folder has no table. Throws
     * unless the definition agrees with it.
     */
    static Optional<TableSchema> adopt(TableName name, TableSchema wanted, String path, FileIo io, boolean withRows) {
        return FileHistory.tableAt(name, io, Location.ofUri(path))
                .schemas()
                .findLatest()
                .map(stored -> {
                    if (withRows) {
                        throw new SkiffException(
                                ErrorCode.ALREADY_EXISTS, "The folder " + path + " already has a table");
                    }
                    TableOptions options = stored.options().with(Map.of(TableDescription.PATH, path));
                    Set<String> otherOptions =
                            wanted.options().overridesOf(options).keySet();
                    if (!SuccessorSchemas.after(stored, wanted).rowType().fields().stream()
                                    .map(Field::id)
                                    .toList()
                                    .equals(stored.rowType().fields().stream()
                                            .map(Field::id)
                                            .toList())
                            || !stored.primaryKeys().equals(wanted.primaryKeys())
                            || !stored.partitionKeys().equals(wanted.partitionKeys())
                            || !otherOptions.isEmpty()) {
                        throw new SkiffException(
                                ErrorCode.INVALID_DEFINITION,
                                "The table in " + path + " is not as defined: it has the columns " + stored.rowType()
                                        + ", the primary key " + stored.primaryKeys() + " and the partition key "
                                        + stored.partitionKeys()
                                        + (otherOptions.isEmpty() ? "" : ", and other values of " + otherOptions));
                    }
                    return stored.with(options);
                });
    }
}
