/** Casts, and the text of values in both directions. */
@NullMarked
package dev.skiff.sql.function.cast;

import org.jspecify.annotations.NullMarked;
