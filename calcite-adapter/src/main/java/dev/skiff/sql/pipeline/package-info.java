/**
 * Physical plans, and running them. A {@link dev.skiff.sql.pipeline.PlanNode} is a value that can be kept and run many
 * times; {@link dev.skiff.sql.pipeline.Query} turns it into morsels, which threads pull through the operators.
 */
package dev.skiff.sql.pipeline;
