/**
 * Publishes file changes as the next snapshot: the check for conflicts, the manifests, and the create-if-absent that is
 * the commit point. Nothing else makes a change visible.
 */
package dev.skiff.storage.commit;
