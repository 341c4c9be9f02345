/** The statements that only read rows. */
@NullMarked
package dev.skiff.sql.command.query;

import org.jspecify.annotations.NullMarked;
