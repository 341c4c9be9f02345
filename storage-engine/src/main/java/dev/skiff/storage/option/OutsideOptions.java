package dev.skiff.storage.option;

import static dev.skiff.storage.option.Change.NOT_BY_HINT;
import static dev.skiff.storage.option.Option.choice;
import static dev.skiff.storage.option.Option.flag;
import static dev.skiff.storage.option.Option.option;
import static dev.skiff.storage.option.OptionType.CHOICE;
import static dev.skiff.storage.option.OptionType.DURATION;
import static dev.skiff.storage.option.OptionType.INTEGER;
import static dev.skiff.storage.option.OptionType.TEXT;
import static dev.skiff.storage.option.Use.WRITES;

/** What a commit is to tell, or a query to ask, outside the table. */
final class OutsideOptions {
    static final Subject SUBJECT = Subject.of(
                    "Catalogs and other systems",
                    flag("query-auth.enabled", false)
                            .followed(
                                    NOT_BY_HINT,
                                    "Each query asks the REST catalog for row filters and column masks. Other catalogs refuse queries."),
                    choice(
                                    "metadata.iceberg.storage",
                                    "disabled",
                                    "table-location",
                                    "hadoop-catalog",
                                    "hive-catalog",
                                    "rest-catalog")
                            .only(WRITES, "table-location", "hadoop-catalog")
                            .followed(NOT_BY_HINT, "Where each commit is also published to Iceberg's readers."),
                    option("metadata.iceberg.storage-location", CHOICE)
                            .among("table-location", "catalog-location")
                            .followed(
                                    NOT_BY_HINT,
                                    "Whether Iceberg's metadata lies in the table's folder or the warehouse's."),
                    option("metadata.iceberg.format-version", INTEGER, "2")
                            .followed(NOT_BY_HINT, "The version of Iceberg's format: 2 or 3."),
                    option("metadata.iceberg.compaction.max.file-num", INTEGER, "50")
                            .followed(NOT_BY_HINT, "The number of small manifests at which Iceberg's are merged."),
                    flag("metadata.iceberg.delete-after-commit.enabled", true)
                            .followed(NOT_BY_HINT, "Whether older versions of Iceberg's metadata are deleted."),
                    option("metadata.iceberg.previous-versions-max", INTEGER, "0")
                            .followed(NOT_BY_HINT, "How many of them stay."),
                    option("metadata.iceberg.manifest-compression", TEXT, "snappy")
                            .followed(NOT_BY_HINT, "The codec of Iceberg's manifests."),
                    flag("metadata.iceberg.manifest-legacy-version", false)
                            .followed(
                                    NOT_BY_HINT,
                                    "Whether Iceberg's manifest lists have the field names of its release 1.4."),
                    option("commit.callbacks", TEXT).leftToPaimon(WRITES, "its classes are not told of commits"),
                    option("commit.custom-listeners", TEXT)
                            .leftToPaimon(WRITES, "its listeners are not told of commits"),
                    option("tag.callbacks", TEXT).leftToPaimon(WRITES, "its classes are not told of tags"),
                    flag("tag.create-success-file", false).leftToPaimon(WRITES, "tags get no success file"),
                    flag("metastore.partitioned-table", false)
                            .leftToPaimon(WRITES, "only a connection with metastore=hive tells Hive of new partitions"),
                    option("metastore.tag-to-partition", TEXT)
                            .leftToPaimon(WRITES, "the metastore is not told of tags"),
                    flag("partition.end-input-to-done", false)
                            .leftToPaimon(WRITES, "partitions are not marked as done"),
                    option("partition.idle-time-to-done", DURATION)
                            .leftToPaimon(WRITES, "partitions are not marked as done"))
            .harmless(
                    "They tune what Paimon's jobs tell other systems.",
                    option("commit.callback.#.param", TEXT),
                    option("tag.callback.#.param", TEXT),
                    choice("metastore.tag-to-partition.preview", "none", "process-time", "watermark", "batch"),
                    option("partition.mark-done-action", TEXT, "success-file"),
                    option("partition.mark-done-action.custom.class", TEXT),
                    option("partition.mark-done-action.http.url", TEXT),
                    option("partition.mark-done-action.http.params", TEXT),
                    choice("partition.mark-done-action.mode", "process-time", "watermark"),
                    flag("partition.mark-done.recover-from-state", true),
                    option("partition.time-interval", DURATION),
                    option("partition.idle-time-to-report-statistic", DURATION, "0 s"))
            .harmless(
                    "They tune Paimon's merging of Iceberg's manifests, or belong to the catalogs that Skiff refuses.",
                    option("metadata.iceberg.compaction.min.file-num", INTEGER, "10"),
                    option("metadata.iceberg.uri", TEXT),
                    option("metadata.iceberg.hive-conf-dir", TEXT),
                    option("metadata.iceberg.hadoop-conf-dir", TEXT),
                    option(
                            "metadata.iceberg.hive-client-class",
                            TEXT,
                            "org.apache.hadoop.hive.metastore.HiveMetaStoreClient"),
                    option("metadata.iceberg.database", TEXT),
                    option("metadata.iceberg.table", TEXT),
                    flag("metadata.iceberg.glue.skip-archive", false),
                    flag("metadata.iceberg.hive-skip-update-stats", false),
                    option("metadata.iceberg.rest.#", TEXT));

    private OutsideOptions() {}
}
