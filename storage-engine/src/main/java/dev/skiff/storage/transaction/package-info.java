/**
 * Transactions on one table. Statements gather their file changes in a draft; a commit moves the draft onto the latest
 * snapshot and publishes it, and the table's upkeep follows.
 */
package dev.skiff.storage.transaction;
