/**
 * The JDBC driver. Its public types are Skiff's whole public API; everything else is reached through {@code java.sql}.
 * A statement hands SQL and parameters to a session, and a result set is a cursor over the batches that come back.
 */
package dev.skiff.jdbc;
