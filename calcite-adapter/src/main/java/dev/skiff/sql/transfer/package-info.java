/**
 * Files in and out: CSV, JSON Lines, Parquet and Arrow IPC on the local disk. The two text formats are first cut into
 * columns of strings, and one conversion then gives those their types, so both accept the same spellings.
 */
package dev.skiff.sql.transfer;
