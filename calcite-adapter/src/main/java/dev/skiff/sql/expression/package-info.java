/**
 * Typed expression trees, and their evaluation over batches.
 *
 * <p>An {@link dev.skiff.sql.expression.Expression} is immutable and belongs to a plan. An
 * {@link dev.skiff.sql.expression.Evaluator} belongs to one thread: it computes constants once, equal parts once, a
 * function of a dictionary once for each entry, and a conditional part only for the rows that reach it.
 */
package dev.skiff.sql.expression;
