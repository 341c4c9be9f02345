/**
 * GROUP BY. A batch's keys become dense group numbers, and each aggregate then updates its arrays by those numbers. An
 * aggregate's partial state is a batch too, which serves for merging threads, for spilling and for sliding windows.
 */
package dev.skiff.sql.operator.aggregate;
