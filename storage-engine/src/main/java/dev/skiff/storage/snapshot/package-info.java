/**
 * The handle on a table, its history as a catalog provides it, and the files of snapshots, tags, consumers and the {@code Ledger} of
 * what it has loaded.
 */
package dev.skiff.storage.snapshot;
