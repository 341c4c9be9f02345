/** Spark and Flink on Skiff's tables. Each runs in a JVM of its own, and only in the integration profile. */
package dev.skiff.tck.engines;
