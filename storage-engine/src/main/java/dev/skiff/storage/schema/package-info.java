/**
 * What a table is, apart from its rows. Read in this order:
 *
 * <ol>
 *   <li>This package: a {@code TableSchema} of columns, keys and options, the {@code SchemaStore} that keeps its
 *       versions, and the names of a table and its files.
 *   <li>{@code rules}: what a schema must satisfy, and which of Paimon's features Skiff refuses.
 *   <li>{@code evolution}: how it may change.
 * </ol>
 */
package dev.skiff.storage.schema;
