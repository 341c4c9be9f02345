/** Comparisons, ranges and {@code IN} lists. */
@NullMarked
package dev.skiff.sql.function.compare;

import org.jspecify.annotations.NullMarked;
