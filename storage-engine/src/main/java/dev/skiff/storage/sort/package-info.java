/** Sorts rows in memory by keys that are encoded to compare as numbers, and merges sorted runs. */
@NullMarked
package dev.skiff.storage.sort;

import org.jspecify.annotations.NullMarked;
