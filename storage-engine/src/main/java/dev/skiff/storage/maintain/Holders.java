package dev.skiff.storage.maintain;

import dev.skiff.storage.commit.LedgerSearch;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.PartitionFilter;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.LedgerEdition;
import dev.skiff.storage.snapshot.LedgerStore;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.snapshot.TagStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The one place that decides that a file is unused: it spares every candidate that a snapshot, a tag, a consumer or a kept changelog
 * of any branch names. It assumes nothing of how they came about, since a fast-forward joins two lines of history, and
 * Paimon's {@code rollback_to_as_latest} brings dropped files back.
 */
final class Holders {
    private static final int MAX_ATTEMPTS = 20;

    private final NamedBy named;
    private final TableSchema schema;
    private final Candidates candidates;
    private final Set<LedgerEdition> editions = new HashSet<>();
    private final PartitionFilter partitions;

    /** Many tags share a manifest, so the entries of candidates are picked out of it once. */
    private final Map<String, List<ManifestEntry>> picked = new HashMap<>();

    Holders(NamedBy named, TableSchema schema, Candidates candidates) {
        this.schema = schema;
        this.named = named;
        this.candidates = candidates;
        Set<BinaryRow> known = candidates.partitions();
        this.partitions = known == null ? PartitionFilter.ALL : PartitionFilter.anyOf(schema.partitionType(), known);
    }

    /**
     * Goes the way that files are handed on, from a snapshot to a changelog or a tag, from there to a branch, and back to
     * the snapshots by a rollback or a fast-forward, so that one which changes hands meanwhile is still seen.
     */
    void spareAll() {
        if (candidates.isEmpty()) {
            return;
        }
        TableHandle main = named.store().onBranch(TablePaths.MAIN_BRANCH);
        List<Long> seen = spareBranch(main);
        // A branch that is renamed while it is being read shows in the next listing.
        Set<String> branches = new HashSet<>();
        for (List<String> names = main.branchNames(); !branches.containsAll(names); names = main.branchNames()) {
            names.stream().filter(branches::add).forEach(name -> spareBranch(main.onBranch(name)));
        }
        if (!main.snapshots().ids().equals(seen)) {
            spareBranch(main);
        }
    }

    /** Returns the ids of the snapshots that it found. */
    private List<Long> spareBranch(TableHandle branch) {
        List<Long> seen = readRun(branch, branch.snapshots(), ids -> {
            Snapshot first = Lineage.read(branch.snapshots(), ids.get(0));
            spareState(first);
            LedgerSearch ledgers = new LedgerSearch();
            for (int i = 0; i < ids.size() && candidates.hasLedgerFiles(); i++) {
                spareLedger(branch, Lineage.read(branch.snapshots(), ids.get(i)), ledgers);
            }
            named.changelog(first, candidates::spare);
            Lineage.ofSnapshots(named, branch).spare(ids, candidates, partitions);
        });
        readRun(
                branch,
                branch.changelogs(),
                ids -> Lineage.ofChangelogs(named, branch).spare(ids, candidates, partitions));
        spareTags(branch);
        if (candidates.mayHaveRolledBack()) {
            branch.consumers().held().forEach(snapshot -> NamedBy.unlessGone(() -> spareState(snapshot)));
        }
        return seen;
    }

    /** A tag that has gone since the listing may be there under another name. */
    private void spareTags(TableHandle branch) {
        Set<String> read = new HashSet<>();
        for (boolean again = true; again; ) {
            again = false;
            for (String name : branch.tags().names()) {
                again |= read.add(name) && !spareTag(branch, name);
            }
        }
    }

    /** False if the tag has gone. */
    private boolean spareTag(TableHandle branch, String name) {
        TagStore tags = branch.tags();
        Optional<Tag> tag = tags.find(name);
        try {
            tag.ifPresent(found -> spareState(found.snapshot()));
            tag.filter(found -> candidates.hasLedgerFiles())
                    .ifPresent(found -> spareLedger(branch, found.snapshot(), new LedgerSearch()));
            return tag.isPresent();
        } catch (SkiffException e) {
            // One that is still the same and lacks a file stops the upkeep.
            if (e.code() != ErrorCode.FILE_NOT_FOUND || tags.find(name).equals(tag)) {
                throw e;
            }
            return spareTag(branch, name);
        }
    }

    /** Where it cannot be known which edition the snapshot has, all stay for a person to choose from. */
    private void spareLedger(TableHandle branch, Snapshot snapshot, LedgerSearch search) {
        try {
            search.editionAt(new TableState(branch, schema, snapshot), named.context())
                    .filter(editions::add)
                    .ifPresent(
                            edition -> new LedgerStore(branch).filesOf(edition).forEach(candidates::spare));
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.UNKNOWN_OBJECT && e.code() != ErrorCode.FILE_NOT_FOUND) {
                throw e;
            }
            candidates.spareLedgerFiles();
        }
    }

    /** Starts again if the run expires under the reader, since those that took its files over would go unseen. */
    private static List<Long> readRun(TableHandle branch, SnapshotStore run, Consumer<List<Long>> reader) {
        List<Long> ids = run.ids();
        for (int attempt = 1; !ids.isEmpty(); attempt++) {
            try {
                reader.accept(ids);
                break;
            } catch (SkiffException e) {
                List<Long> now = e.code() == ErrorCode.FILE_NOT_FOUND ? run.ids() : ids;
                if (now.equals(ids)) {
                    throw e;
                }
                if (attempt == MAX_ATTEMPTS) {
                    throw new SkiffException(
                            ErrorCode.CONFLICT,
                            "The snapshots of " + branch.name() + " change faster than they can be read",
                            e);
                }
                ids = now;
            }
        }
        return ids;
    }

    /** Spares the snapshot's metadata, and every data file that is live in it, whether or not a read would see it. */
    private void spareState(Snapshot snapshot) {
        named.metadata(snapshot, candidates::spare);
        if (!candidates.hasDataFiles()) {
            return;
        }
        List<ManifestFile> manifests = snapshot.dataManifests(named.manifests());
        Set<ManifestEntry.Identity> deleted = new HashSet<>();
        for (ManifestFile manifest : manifests) {
            if (manifest.deletedFiles() > 0) {
                pick(manifest).stream().filter(entry -> !entry.isAdd()).forEach(entry -> deleted.add(entry.identity()));
            }
        }
        for (ManifestFile manifest : manifests) {
            List<ManifestEntry> entries = pick(manifest);
            entries.stream()
                    .filter(entry -> entry.isAdd() && !deleted.contains(entry.identity()))
                    .forEach(entry -> named.files(entry, candidates::spare));
            entries.removeIf(entry -> !isCandidate(entry));
        }
    }

    private List<ManifestEntry> pick(ManifestFile manifest) {
        return picked.computeIfAbsent(manifest.fileName(), name -> {
            List<ManifestEntry> entries = new ArrayList<>();
            named.entries(List.of(manifest), partitions, entry -> {
                if (isCandidate(entry)) {
                    entries.add(entry);
                }
            });
            return entries;
        });
    }

    private boolean isCandidate(ManifestEntry entry) {
        return candidates.contains(entry.file().fileName())
                || entry.file().extraFiles().stream().anyMatch(candidates::contains);
    }
}
