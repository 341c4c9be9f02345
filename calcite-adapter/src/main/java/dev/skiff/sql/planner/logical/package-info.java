/**
 * The logical plan. Unlike in Calcite's and the executor's plans, a column goes by a number that is unique in the whole
 * statement, so that a condition or an input can move without being renumbered.
 */
package dev.skiff.sql.planner.logical;
