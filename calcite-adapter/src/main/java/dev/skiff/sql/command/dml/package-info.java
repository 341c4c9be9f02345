/** The statements that change rows. Each is rewritten into a query, whose result goes to the table's writer. */
package dev.skiff.sql.command.dml;
