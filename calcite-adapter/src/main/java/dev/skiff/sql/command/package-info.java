/**
 * What each statement does, one class for each. Only queries reach the planner: a statement that changes rows is
 * rewritten into a query, whose result goes to the table's writer. Read in this order:
 *
 * <ol>
 *   <li>This package: {@code Command}, the {@code Execution} that it runs with, and the {@code Transaction} and
 *       {@code Sources} in which it finds tables.
 *   <li>{@code query}: SELECT, EXPLAIN and COPY TO.
 *   <li>{@code dml}: the statements that change rows.
 *   <li>{@code ddl}: those that create, alter and drop.
 *   <li>{@code procedure}: CALL.
 *   <li>{@code show}: SHOW and DESCRIBE.
 * </ol>
 */
package dev.skiff.sql.command;
