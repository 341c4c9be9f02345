/** The parts of a query that Calcite's grammar does not read, made into Calcite's nodes. */
package dev.skiff.sql.parser.query;
