/**
 * Turns rows into data, changelog and index files. It returns {@code FileChanges} and publishes nothing. Read in this
 * order:
 *
 * <ol>
 *   <li>This package: rows wait in a {@code WriteBuffer}, a {@code Flush} sorts and folds them, and {@code RowRemoval}
 *       takes rows from an append table. What outgrows the buffer may go to an {@code AppendStream} or a {@code SortedLoad}.
 *   <li>{@code route}: the partition and bucket of each row.
 *   <li>{@code file}: files of the target size, with their statistics.
 * </ol>
 */
package dev.skiff.storage.write;
