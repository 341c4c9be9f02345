/** The functions of arrays, maps and rows. */
@NullMarked
package dev.skiff.sql.function.nested;

import org.jspecify.annotations.NullMarked;
