package dev.skiff.storage.schema;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.List;

/** What the options {@code row-tracking.enabled} and {@code data-evolution.enabled} mean for a schema. */
public final class RowTracking {
    public static final String OPTION = "row-tracking.enabled";
    public static final String EVOLUTION = "data-evolution.enabled";

    private RowTracking() {}

    /** Whether each row has an id, which its commit gives it and which it keeps. */
    public static boolean isOn(TableSchema schema) {
        return schema.options().flag(OPTION);
    }

    /** Whether several files may hold the columns of one row. Its id is then its only link, and is never stored. */
    public static boolean spreadsRows(TableSchema schema) {
        return schema.options().flag(EVOLUTION);
    }

    /** Whether rows that move to another file take their id and sequence number along, as two more columns. */
    public static boolean isStoredByRewrites(TableSchema schema) {
        return isOn(schema) && !spreadsRows(schema);
    }

    /** The columns in which an append table's rows go from old files to new ones. */
    public static RowType rewrittenType(TableSchema schema) {
        if (!isStoredByRewrites(schema)) {
            return schema.rowType();
        }
        List<Field> fields = new ArrayList<>(schema.rowType().fields());
        fields.add(SystemFields.ROW_ID);
        fields.add(SystemFields.ROW_SEQUENCE);
        return new RowType(fields);
    }

    /** Refuses what Paimon would not open. */
    public static void check(TableSchema schema) {
        if (isOn(schema) && schema.bucketMode() != BucketMode.UNAWARE) {
            throw invalid("The option '" + OPTION + "' needs a table without a primary key and without 'bucket'");
        }
        if (spreadsRows(schema) && !isOn(schema)) {
            throw invalid("The option '" + EVOLUTION + "' needs '" + OPTION + "' = 'true'");
        }
        if (spreadsRows(schema) && schema.options().flag("clustering.incremental")) {
            throw invalid("The option '" + EVOLUTION + "' keeps rows in the order of their ids, so it cannot go with"
                    + " 'clustering.incremental'");
        }
    }

    private static SkiffException invalid(String message) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, message);
    }
}
