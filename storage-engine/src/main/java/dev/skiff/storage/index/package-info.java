/** A table's index files: the hashes of each dynamic bucket's keys, and the deleted rows of data files. */
package dev.skiff.storage.index;
