/**
 * Avro data files. They are rows in compressed blocks, without statistics: a read can skip whole blocks, but must pass
 * over every column of the others.
 */
package dev.skiff.storage.format.avro;
