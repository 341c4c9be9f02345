/** Reads every statement but a query. */
@NullMarked
package dev.skiff.sql.parser.statement;

import org.jspecify.annotations.NullMarked;
