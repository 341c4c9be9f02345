/** Arithmetic that refuses to overflow, rounding, and the functions of numbers. */
@NullMarked
package dev.skiff.sql.function.number;

import org.jspecify.annotations.NullMarked;
