/**
 * Writers of Paimon's global indexes, which map a column's values to row ids for a range of ids. {@code SortedIndexFile} takes the
 * rows in order, and has a subclass for each kind. Skiff builds them for Paimon's queries, and does not read them.
 */
package dev.skiff.storage.index.global;
