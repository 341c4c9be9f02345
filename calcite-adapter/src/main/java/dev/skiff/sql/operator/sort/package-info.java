/** Stable sorting: a radix sort of normalised keys in memory, merged runs past the budget, and top-N. */
package dev.skiff.sql.operator.sort;
