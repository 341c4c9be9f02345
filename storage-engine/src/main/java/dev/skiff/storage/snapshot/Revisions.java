package dev.skiff.storage.snapshot;

import org.jspecify.annotations.Nullable;

/**
 * What a server does to a table's history on request, in Paimon's way, where writers may not rewrite its files. The caller has
 * checked that the step is safe.
 */
public interface Revisions {
    /**
     * Removes the snapshots and tags after the target, with their files.
     *
     * @param tag one that holds the target, if that has expired
     */
    void rollBack(Snapshot latest, Snapshot target, @Nullable String tag);

    /** Starts a branch at a tag or, without one, with no rows. */
    void createBranch(String name, @Nullable String tag);

    void deleteBranch(String name);

    /** Puts the branch's snapshots, schemas and tags in the place of the table's, from the branch's earliest snapshot on. */
    void fastForward(String branch);
}
