/**
 * Joins of every kind. The build side stays in its columns, with a table from keys to row numbers; a nested loop is the
 * case of a key without columns. Inequalities narrow the rows of a key through a {@code RangeIndex}.
 * A build side that outgrows the budget is divided on disk, and the probe side with it.
 */
package dev.skiff.sql.operator.join;
