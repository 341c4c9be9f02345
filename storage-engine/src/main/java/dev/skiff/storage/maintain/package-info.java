/**
 * Upkeep of a table's history: expiry, tags, branches, rollback and orphan files.
 *
 * <p>One rule keeps it safe: what names a file is removed first, then the remaining holders are read, and only then is
 * the file deleted. Each procedure only proposes {@link dev.skiff.storage.maintain.Candidates}, and {@link
 * dev.skiff.storage.maintain.Holders} decides. A crash can therefore leave orphans, but no snapshot that lacks a file. Whoever adds a holder, such as
 * a tag, publishes it and then checks that its source is still there.
 */
package dev.skiff.storage.maintain;
