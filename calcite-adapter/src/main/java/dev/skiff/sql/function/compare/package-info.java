/** Comparisons, ranges and {@code IN} lists. */
package dev.skiff.sql.function.compare;
