/** The metastore that is a few tables of a relational database: {@code JdbcMetastore}, over one {@code Database}. */
package dev.skiff.storage.catalog.jdbc;
