/**
 * From the parse tree of a query to its optimised logical plan. Read in this order:
 *
 * <ol>
 *   <li>{@code logical}: the plan that the others make and rewrite.
 *   <li>{@code analysis}: resolves names and types, one SELECT at a time.
 *   <li>{@code calcite}: has Calcite validate and arrange that SELECT, and imports the result.
 *   <li>{@code optimizer}: improves the whole plan.
 * </ol>
 */
package dev.skiff.sql.planner;
