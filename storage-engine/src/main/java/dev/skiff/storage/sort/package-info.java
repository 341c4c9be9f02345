/** Sorts rows in memory by keys that are encoded to compare as numbers, and merges sorted runs. */
package dev.skiff.storage.sort;
