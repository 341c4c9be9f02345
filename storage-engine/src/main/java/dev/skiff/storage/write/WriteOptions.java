package dev.skiff.storage.write;

import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.write.file.FileSettings;
import java.time.ZoneOffset;

/** The check, before a schema is stored, of what only a write would otherwise find wrong with it. */
public final class WriteOptions {
    private WriteOptions() {}

    /** Throws for a bad value of an option about writing, and for a default that its column cannot hold. */
    public static void check(TableSchema schema) {
        FileSettings.forLevel(schema, 0);
        FileSettings.forChangelog(schema);
        WriteBuffer.limitOf(schema);
        schema.isWriteOnly();
        Clustering.ofWrites(schema);
        for (Field column : schema.rowType().fields()) {
            InputRules.defaultOf(column, ZoneOffset.UTC);
        }
    }
}
