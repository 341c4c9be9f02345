/**
 * Window functions over sorted rows. Whole partitions are taken at a time: the columns that the functions read stay in
 * memory, and the others may spill. Results are computed a batch of rows at a time.
 */
package dev.skiff.sql.operator.window;
