/**
 * Window functions. {@code Windowing} brings each partition's rows together, in order. Whole partitions are then taken at a
 * time, into pages that spill. Results are computed a batch of rows at a time, and since frames move forward, they read
 * those pages at only a few places.
 */
package dev.skiff.sql.operator.window;
