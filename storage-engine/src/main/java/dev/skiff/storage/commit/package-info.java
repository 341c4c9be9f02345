/**
 * Publishes file changes as the next snapshot: the check for conflicts, the manifests, and the commit to the
 * table's history, which for a history of files is a create-if-absent. Nothing else makes a change visible.
 */
package dev.skiff.storage.commit;
