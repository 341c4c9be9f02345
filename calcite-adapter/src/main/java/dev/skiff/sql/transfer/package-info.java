/**
 * Files in and out: CSV, JSON Lines, Parquet and Arrow IPC on the local disk. The two text formats are first cut into
 * columns of strings, and one conversion then gives those their types, so both accept the same spellings.
 * The other two have types already, and are converted as INSERT would.
 */
package dev.skiff.sql.transfer;
