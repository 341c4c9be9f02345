/**
 * Reads Spark's and Flink's SQL as Skiff's. All that differs is in one table, in the resources' folder {@code differences}, which
 * starts with its notation. Read {@code Dialect}, then {@code Difference} and {@code Form}, and then {@code Translator}.
 */
package dev.skiff.sql.parser.dialect;
