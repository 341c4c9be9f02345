/** The lists of a table's files: entries with their statistics, the Avro files that hold them, and their merging. */
package dev.skiff.storage.manifest;
