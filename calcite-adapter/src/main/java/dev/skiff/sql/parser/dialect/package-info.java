/**
 * Reads Spark's and Flink's SQL as Skiff's. All that differs is in one table, {@code differences.txt}, whose first lines give
 * its notation. Read {@code Dialect}, then {@code Difference} and {@code Form}, and then {@code Translator}.
 */
package dev.skiff.sql.parser.dialect;
