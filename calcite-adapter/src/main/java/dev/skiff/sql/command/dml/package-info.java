/**
 * The statements that change rows. Each is rewritten into a query, or reads files, and the rows go to the writer of its
 * {@code TargetTable}. Read that and {@code InsertValues} first. UPDATE, DELETE and MERGE are each a {@code Rewrite}, COPY FROM is a
 * {@code Load}, and COPY INTO an {@code IncrementalLoad}.
 */
package dev.skiff.sql.command.dml;
