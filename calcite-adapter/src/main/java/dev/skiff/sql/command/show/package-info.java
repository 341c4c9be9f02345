/** {@code SHOW} and {@code DESCRIBE}. */
@NullMarked
package dev.skiff.sql.command.show;

import org.jspecify.annotations.NullMarked;
