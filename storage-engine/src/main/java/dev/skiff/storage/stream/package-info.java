/** A table's changes as an endless relation: where a stream starts, how it follows snapshots, and what each one shows. */
package dev.skiff.storage.stream;
