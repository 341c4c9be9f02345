/**
 * Files in and out: CSV, JSON Lines, Parquet and Arrow IPC on the local disk or in a store. The two text formats are first cut into
 * columns of strings, and the other two have types already. One conversion then gives the values of all four the types
 * of their columns, so they accept the same spellings and refuse the same losses. Read in this order:
 *
 * <ol>
 *   <li>This package: the entries {@code FileImport}, {@code FileExport} and {@code FileTables}, their options, and the
 *       readers of JSON Lines and Parquet.
 *   <li>{@code convert}: that conversion.
 *   <li>{@code csv}: CSV, whose dialect and types have to be found out.
 * </ol>
 */
package dev.skiff.sql.transfer;
