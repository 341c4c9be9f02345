/**
 * Writes VARIANT and MAP columns in the shredded forms that a table's options ask for. {@link
 * dev.skiff.storage.write.shred.ShreddingFormat} stands before a file format, and chooses the columns of each file from its first rows.
 */
package dev.skiff.storage.write.shred;
