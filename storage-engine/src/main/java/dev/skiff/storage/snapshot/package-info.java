/** The handle on a table, its history as a catalog provides it, and the files of snapshots, tags and consumers. */
package dev.skiff.storage.snapshot;
