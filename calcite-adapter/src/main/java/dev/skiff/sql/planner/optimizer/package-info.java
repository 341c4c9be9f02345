/** Improves a logical plan in a few direct passes: push-down, decorrelation and join ordering. */
package dev.skiff.sql.planner.optimizer;
