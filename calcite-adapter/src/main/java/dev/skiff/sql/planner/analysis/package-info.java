/**
 * From a parse tree to a logical plan, one SELECT at a time, innermost first. The resolvers spell out every name and
 * put Skiff's operators in place of Calcite's. {@code planner.calcite} then has Calcite validate that SELECT and arrange
 * its joins, grouping, windows and order, and makes that a part of the logical plan.
 *
 * <p>Read from {@code Analysis} down: {@code QueryResolver}, {@code SelectResolver}, then {@code FromResolver} and
 * {@code SourceResolver} for tables, and {@code ExpressionResolver} for values. Those hand each rarer form, such as PIVOT, an
 * ASOF join or a lambda, to a class of its own, which a query without that form does not load.
 */
package dev.skiff.sql.planner.analysis;
