/**
 * Transactions on a table, and the {@code JointCommit} of several. Each {@code StatementWriter} adds its file changes to the
 * {@code Draft} of a {@code TableTransaction}; a commit moves the draft onto the latest snapshot and publishes it, and the table's
 * upkeep follows.
 */
package dev.skiff.storage.transaction;
