/**
 * A table's changes: as an endless relation, with where a stream starts, how it follows snapshots and what each one shows, and as
 * the {@code NetChanges} between two states.
 */
package dev.skiff.storage.stream;
