/** The functions of strings and bytes, and patterns. */
@NullMarked
package dev.skiff.sql.function.text;

import org.jspecify.annotations.NullMarked;
