/** The lists of a table's files: entries with their statistics, the Avro files that hold them, reading those
 * by partition, and their merging. */
package dev.skiff.storage.manifest;
