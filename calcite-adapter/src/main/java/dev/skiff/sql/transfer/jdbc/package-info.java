/**
 * {@code read_jdbc}: the rows of another database, through its JDBC driver. Read {@code JdbcRelation} first. {@code SourceTypes} and
 * {@code SourceConditions} decide what is asked of the source, and {@code SourceConnection} is the only way to it.
 */
package dev.skiff.sql.transfer.jdbc;
