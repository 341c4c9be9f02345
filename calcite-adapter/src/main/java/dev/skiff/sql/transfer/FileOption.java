package dev.skiff.sql.transfer;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The options that there are, and where each has an effect. Anywhere else it is refused. */
public enum FileOption {
    FORMAT,
    COMPRESSION,
    DELIMITER,
    QUOTE,
    ESCAPE,
    COMMENT,
    HEADER,
    BY_POSITION,
    SKIP_LINES,
    ENCODING,
    NULL_STRING,
    EMPTY_AS_NULL,
    IGNORE_EXTRA_COLUMNS,
    DATE_FORMAT,
    DECIMAL_SEPARATOR,
    ALL_TEXT,
    SPREADSHEET,
    MAX_RECORD_SIZE,
    UNION_BY_NAME,
    HIVE_PARTITIONING,
    FILENAME;

    /** What a statement does with a file. */
    public enum Use {
        LOAD("COPY FROM", null),
        EXPORT("COPY TO", null),
        READ_CSV("read_csv", FileKind.CSV),
        READ_JSON("read_json", FileKind.JSON_LINES),
        READ_PARQUET("read_parquet", FileKind.PARQUET);

        private final String statement;

        /** The one format that a function reads. */
        final @Nullable FileKind kind;

        Use(String statement, @Nullable FileKind kind) {
            this.statement = statement;
            this.kind = kind;
        }

        public boolean findsTypes() {
            return this == READ_CSV || this == READ_JSON;
        }

        @Override
        public String toString() {
            return statement;
        }
    }

    /** The name may have underscores for hyphens, as a function's arguments must. */
    static FileOption named(String name) {
        String key = name.toLowerCase(Locale.ROOT).replace('_', '-');
        return Arrays.stream(values())
                // PostgreSQL's COPY says NULL.
                .filter(option -> option.key().equals(key) || (option == NULL_STRING && key.equals("null")))
                .findFirst()
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "There is no file option '" + key + "'; the options are "
                                + Arrays.stream(values()).map(FileOption::key).collect(Collectors.joining(", "))));
    }

    String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    boolean appliesTo(FileKind kind, Use use) {
        boolean csv = kind == FileKind.CSV;
        boolean text = csv || kind == FileKind.JSON_LINES;
        boolean reading = use != Use.EXPORT;
        return switch (this) {
            case FORMAT -> true;

            case COMPRESSION -> kind != FileKind.PARQUET;
            case DELIMITER, QUOTE, ESCAPE, HEADER, SPREADSHEET -> csv;
            case COMMENT -> csv && reading;
            case BY_POSITION -> csv && use == Use.LOAD;
            case NULL_STRING -> csv || (text && reading);
            case IGNORE_EXTRA_COLUMNS -> use == Use.LOAD;
            case ENCODING -> text;
            // A file of any format may hold dates and numbers as strings.
            case DATE_FORMAT -> csv || use == Use.LOAD || use == Use.READ_JSON;
            case DECIMAL_SEPARATOR -> csv || use == Use.LOAD;
            case ALL_TEXT -> use.findsTypes();
            case UNION_BY_NAME, HIVE_PARTITIONING, FILENAME -> use.kind != null;
            case SKIP_LINES, EMPTY_AS_NULL, MAX_RECORD_SIZE -> text && reading;
        };
    }
}
