package dev.skiff.storage.option;

import static dev.skiff.storage.option.Change.NOT_BY_HINT;
import static dev.skiff.storage.option.Change.WHILE_EMPTY;
import static dev.skiff.storage.option.Option.choice;
import static dev.skiff.storage.option.Option.flag;
import static dev.skiff.storage.option.Option.option;
import static dev.skiff.storage.option.OptionType.INTEGER;
import static dev.skiff.storage.option.OptionType.LONG_COUNT;
import static dev.skiff.storage.option.OptionType.PER_LEVEL;
import static dev.skiff.storage.option.OptionType.SIZE;
import static dev.skiff.storage.option.OptionType.TEXT;
import static dev.skiff.storage.option.Use.READS_AND_WRITES;
import static dev.skiff.storage.option.Use.WRITES;

/** Where data files lie, and what every format of them shares. */
final class DataFileOptions {
    static final Subject SUBJECT = Subject.of(
                    "Data files",
                    option("file.format", TEXT, "parquet")
                            .only(READS_AND_WRITES, "parquet", "orc", "avro", "csv", "json")
                            .followed(WRITES, "The format of new data files."),
                    option("file.format.per.level", PER_LEVEL).followed(WRITES, "The format for some levels."),
                    option("file.compression", TEXT, "zstd").followed(WRITES, "The codec of new data files."),
                    option("file.compression.per.level", PER_LEVEL).followed(WRITES, "The codec for some levels."),
                    option("file.compression.zstd-level", INTEGER, "1").followed(WRITES, "zstd's level."),
                    option("file.block-size", SIZE)
                            .followed(WRITES, "The size of a Parquet row group or an ORC stripe."),
                    flag("file.suffix.include.compression", false)
                            .followed(WRITES, "Whether a file's name shows its codec."),
                    option("target-file-size", SIZE)
                            .followed(
                                    WRITES,
                                    "The size at which a file is full; by default 128 mb with a primary key, and else 256"
                                            + " mb."),
                    flag("case-sensitive", true)
                            .followed(
                                    READS_AND_WRITES,
                                    "Whether a file's columns must have the case of their names in the schema."),
                    option("data-file.prefix", TEXT, "data-").followed(WRITES, "How the names of data files start."),
                    flag("data-file.thin-mode", false)
                            .followed(WRITES, "Whether files hold the key columns only once."),
                    option("data-file.path-directory", TEXT)
                            .followed(WHILE_EMPTY, "A folder in the table's own that holds all data files."),
                    flag("index-file-in-data-file-dir", false)
                            .followed(WHILE_EMPTY, "Whether index files lie in their bucket's folder."),
                    option("data-file.external-paths", TEXT)
                            .followed(
                                    NOT_BY_HINT,
                                    "Folders outside the table for new files. Setting it needs the connection property"
                                            + " fileAccess."),
                    choice(
                                    "data-file.external-paths.strategy",
                                    "none",
                                    "specific-fs",
                                    "round-robin",
                                    "entropy-inject",
                                    "weight-robin")
                            .followed(
                                    NOT_BY_HINT,
                                    "Which of them are used. Files go to them in turn, without weights or entropy"
                                            + " folders."),
                    option("data-file.external-paths.specific-fs", TEXT)
                            .followed(NOT_BY_HINT, "The scheme of those that the strategy specific-fs uses."),
                    option("changelog-file.prefix", TEXT, "changelog-")
                            .followed(WRITES, "How the names of changelog files start."),
                    option("changelog-file.format", TEXT).followed(WRITES, "The format of changelog files."),
                    option("changelog-file.compression", TEXT).followed(WRITES, "The codec of changelog files."),
                    option("changelog-file.stats-mode", TEXT).followed(WRITES, "The statistics of changelog files."),
                    option("metadata.stats-mode", TEXT, "truncate(16)")
                            .followed(WRITES, "The statistics that manifests keep: none, counts, truncate(n) or full."),
                    option("metadata.stats-mode.per.level", PER_LEVEL)
                            .followed(WRITES, "The statistics for some levels."),
                    option("fields.#.stats-mode", TEXT).followed(WRITES, "The statistics of one column."),
                    option("metadata.stats-keep-first-n-columns", INTEGER, "-1")
                            .followed(WRITES, "Keeps statistics only for so many columns."),
                    flag("metadata.stats-dense-store", true)
                            .followed(WRITES, "Whether columns without statistics take no room in manifests."),
                    option("csv.field-delimiter", TEXT, ",")
                            .formerly("field-delimiter", "seq")
                            .followed(WHILE_EMPTY, "The character between the fields of a CSV file."),
                    option("csv.line-delimiter", TEXT, "\n")
                            .formerly("lineSep")
                            .followed(WHILE_EMPTY, "What ends a record of a CSV file."),
                    option("csv.quote-character", TEXT, "\"")
                            .formerly("quote")
                            .followed(WHILE_EMPTY, "The character around a field of a CSV file."),
                    option("csv.escape-character", TEXT, "\\")
                            .formerly("escape")
                            .followed(WHILE_EMPTY, "The character before a quote in a field of a CSV file."),
                    flag("csv.include-header", false)
                            .formerly("header")
                            .followed(WHILE_EMPTY, "Whether a CSV file starts with the names of its columns."),
                    option("csv.null-literal", TEXT)
                            .formerly("nullvalue")
                            .followed(WHILE_EMPTY, "The text of NULL in a CSV file; by default the empty one."),
                    option("json.line-delimiter", TEXT, "\n")
                            .followed(WHILE_EMPTY, "What ends a record of a JSON file."),
                    option("target-file-row-num", LONG_COUNT, "9223372036854775807")
                            .leftToPaimon(WRITES, "files are cut only by their size"),
                    option("data-file.external-paths.weights", TEXT)
                            .changes(NOT_BY_HINT)
                            .leftToPaimon(WRITES, "files go to the external paths in turn"))
            .harmless(
                    "They tune the buffers of Paimon's file writers.",
                    option("write.batch-size", INTEGER, "1024").formerly("orc.write.batch-size"),
                    option("write.batch-memory", SIZE, "128 mb"),
                    flag("async-file-write", true))
            .harmless(
                    "They forgive records that no writer of a table should leave. Skiff reports those as damaged.",
                    choice("csv.mode", "permissive", "dropmalformed", "failfast")
                            .formerly("mode"),
                    flag("json.ignore-parse-errors", false),
                    choice("json.map-null-key-mode", "fail", "drop", "literal"),
                    option("json.map-null-key-literal", TEXT, "null"))
            .harmless(
                    "It belongs to a format that Skiff refuses.",
                    option("text.line-delimiter", TEXT, "\n").formerly("lineSep"));

    private DataFileOptions() {}
}
