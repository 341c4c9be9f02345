/** {@code CALL}, and the procedures of {@code sys}. */
@NullMarked
package dev.skiff.sql.command.procedure;

import org.jspecify.annotations.NullMarked;
