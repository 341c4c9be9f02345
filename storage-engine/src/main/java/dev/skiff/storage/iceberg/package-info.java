/**
 * Describes a table to Iceberg's readers, over the same data files, as {@code metadata.iceberg.storage} asks. Nothing here is
 * the truth: {@link dev.skiff.storage.iceberg.IcebergMetadata} compares it with the table and mends it, whoever wrote it.
 * Paimon's next commit builds on these files, so their names, numbers and Avro fields are Paimon's.
 */
package dev.skiff.storage.iceberg;
