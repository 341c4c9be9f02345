/**
 * From a parse tree to a logical plan, one SELECT at a time, innermost first. The resolvers spell out every name and
 * put Skiff's operators in place of Calcite's; Calcite validates that SELECT and arranges its joins, grouping, windows
 * and order as relational algebra; the importer makes that a part of the logical plan.
 */
package dev.skiff.sql.planner.analysis;
