/**
 * Files in and out: CSV, JSON, Parquet and Arrow IPC on the local disk or in a store. The two text formats are first cut into
 * columns of strings, and the other two have types already. One conversion then gives the values of all four the types
 * of their columns, so they accept the same spellings and refuse the same losses. Read in this order:
 *
 * <ol>
 *   <li>This package: the entry {@code FileImport}, the options, and the rows that are bad.
 *   <li>{@code convert}: that conversion.
 *   <li>{@code csv}: CSV, whose dialect and types have to be found out.
 *   <li>{@code json}: JSON, likewise.
 *   <li>{@code scan}: files as tables.
 *   <li>{@code feed} and {@code load}: change feeds, and loading each file once.
 *   <li>{@code export}: writing files.
 * </ol>
 */
package dev.skiff.sql.transfer;
