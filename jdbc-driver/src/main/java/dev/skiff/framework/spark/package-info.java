/** The dialect of Spark's JDBC source. */
package dev.skiff.framework.spark;
