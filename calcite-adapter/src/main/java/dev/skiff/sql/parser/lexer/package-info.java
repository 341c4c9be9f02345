/** Cuts text into statements and tokens. */
@NullMarked
package dev.skiff.sql.parser.lexer;

import org.jspecify.annotations.NullMarked;
