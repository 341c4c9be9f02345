/** The parts of a query that Calcite's grammar does not read, made into Calcite's nodes. */
@NullMarked
package dev.skiff.sql.parser.query;

import org.jspecify.annotations.NullMarked;
