/**
 * A connection's state without JDBC: its settings, current database and transaction, and its prepared statements. A statement goes
 * from {@code Session} to a {@code PreparedCommand}, which runs it in the transaction that {@code TransactionControl} chooses.
 */
package dev.skiff.sql.session;
