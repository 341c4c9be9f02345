/** A connection's state without JDBC: its settings, current database and transaction, and its prepared statements. */
package dev.skiff.sql.session;
