/**
 * Change feeds as files. A {@code FeedDialect} turns one tool's messages into {@code Event}s and decodes its values,
 * {@code ChangeRows} makes rows with their kinds of those, and {@code ChangeFeed} does both for a file, on all cores.
 */
package dev.skiff.sql.transfer.feed;
