/**
 * From a parse tree to a logical plan, one SELECT at a time, innermost first. The resolvers spell out every name and
 * put Skiff's operators in place of Calcite's. {@code planner.calcite} then has Calcite validate that SELECT and
 * arrange its joins, grouping, windows and order, and makes that a part of the logical plan.
 */
package dev.skiff.sql.planner.analysis;
