/**
 * What each statement does, one class for each. Only queries reach the planner: a statement that changes rows is
 * rewritten into a query, whose result goes to the table's writer.
 */
package dev.skiff.sql.command;
