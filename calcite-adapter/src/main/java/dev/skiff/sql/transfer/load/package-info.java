/**
 * The work of COPY INTO a table: {@code OfferedFiles} lists a place, {@code Triage} holds each file against what the table
 * remembers, and {@code FileLoader} reads what is new.
 */
package dev.skiff.sql.transfer.load;
