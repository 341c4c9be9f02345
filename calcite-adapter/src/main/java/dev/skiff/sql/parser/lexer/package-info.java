/** Cuts text into statements and tokens. */
package dev.skiff.sql.parser.lexer;
