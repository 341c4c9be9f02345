/** A table's history: snapshots, tags and consumers, and the handle through which all its metadata is reached. */
package dev.skiff.storage.snapshot;
