/**
 * The row filters and column masks that a catalog sets on a table with {@code query-auth.enabled}. Start with {@link
 * dev.skiff.storage.auth.Guard}, the only way to such a table's rows. {@code RuleReader} decodes the catalog's answer into
 * {@code Condition}s and {@code Term}s, {@code Rules} binds those to a scan, and {@code GuardedRelation} applies them.
 */
package dev.skiff.storage.auth;
