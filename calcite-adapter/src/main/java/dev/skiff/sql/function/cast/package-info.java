/** Casts, and the text of values in both directions. */
package dev.skiff.sql.function.cast;
