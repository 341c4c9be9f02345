/** The functions that read and write JSON text. */
@NullMarked
package dev.skiff.sql.function.json;

import org.jspecify.annotations.NullMarked;
