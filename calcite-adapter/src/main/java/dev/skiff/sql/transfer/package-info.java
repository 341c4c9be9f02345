/**
 * Files in and out: CSV, JSON Lines, Parquet and Arrow IPC on the local disk. The two text formats are first cut into
 * columns of strings, and the other two have types already. One conversion then gives the values of all four the types of
 * their columns, so they accept the same spellings and refuse the same losses.
 */
package dev.skiff.sql.transfer;
