package dev.skiff.sql.operator;

/**
 * One function of a window.
 *
 * @param call an {@link AggregateFunction} or a {@link WindowFunction}, with its arguments
 * @param frame ignored by the functions that rank rows, and by LAG and LEAD
 */
public record WindowCall(AggregateCall call, WindowFrame frame, boolean ignoreNulls) {}
