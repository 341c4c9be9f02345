/** Holding batches within the memory budget, and in temporary files past it. */
package dev.skiff.sql.spill;
