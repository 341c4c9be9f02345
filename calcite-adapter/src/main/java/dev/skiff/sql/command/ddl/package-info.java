/** The statements that create, alter and drop. */
@NullMarked
package dev.skiff.sql.command.ddl;

import org.jspecify.annotations.NullMarked;
