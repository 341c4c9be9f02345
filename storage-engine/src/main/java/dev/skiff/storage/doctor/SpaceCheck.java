package dev.skiff.storage.doctor;

import dev.skiff.storage.doctor.Finding.Severity;
import dev.skiff.storage.doctor.Finding.Share;
import dev.skiff.storage.doctor.Holder.Kind;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.maintain.NamedBy;
import dev.skiff.storage.maintain.OrphanFiles;
import dev.skiff.storage.manifest.PartitionFilter;
import dev.skiff.storage.scan.BranchOptions;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.rules.BlobPacks;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Gives each file of the folder to exactly one {@link Holder}. It only reports: the procedures that it recommends decide for
 * themselves what is unused.
 */
final class SpaceCheck {
    /** Waste is worth a warning from this share of the folder on. */
    private static final double MUCH = 0.1;

    private static final Holder LIVE = new Holder(Kind.LIVE_DATA, "The data files of the latest snapshot", null);
    private static final Holder METADATA =
            new Holder(Kind.METADATA, "The schemas, and the manifests and indexes of the latest snapshot", null);
    private static final Holder SHARED = new Holder(
            Kind.SHARED,
            "What several tags or branches hold, and the latest snapshot does not. It goes with the last of them",
            null);
    private static final Holder UNCOMMITTED =
            new Holder(Kind.UNCOMMITTED, "Named by no snapshot, but so new that a writer may yet commit them", null);
    private static final Holder OTHER =
            new Holder(Kind.OTHER_FILES, "No part of the table, such as Iceberg's metadata or users' own files", null);
    private static final Holder UNKNOWN = new Holder(
            Kind.OTHER_FILES, "A lost manifest or list may name them, so they cannot be told from orphans", null);

    private final TableHandle main;
    private final TableState latest;
    private final Folder folder;
    private final TaskContext context;
    private final NamedBy named;
    private final Cures cures;
    private final Map<Location, Holder> holders = new HashMap<>();
    private final List<Finding> findings = new ArrayList<>();
    private boolean incomplete;

    SpaceCheck(TableHandle main, Folder folder, TaskContext context) {
        this.main = main;
        this.folder = folder;
        this.context = context;
        latest = TableState.latest(main);
        named = new NamedBy(main, latest.schema(), context);
        cures = new Cures(main);
    }

    List<Finding> run() {
        Snapshot current = latest.snapshot();
        if (current != null) {
            incomplete = !NamedBy.unlessGone(() -> liveFiles(main, current, claimFor(LIVE)));
            named.remainingMetadata(current, claimFor(METADATA));
            claim(main.paths().snapshots().file(current.id()), METADATA);
        }
        main.branchNames().forEach(this::claimBranch);
        main.tags().all().forEach(this::claimTag);
        List<Snapshot> snapshots = main.snapshots().all();
        claimHistory(main, snapshots, new SnapshotHolders(latest, snapshots, context)::of);
        Holder changelogs = new Holder(
                Kind.CHANGELOGS,
                "The changes of expired snapshots, which the 'changelog.*-retained' options keep for streams",
                cures.cleaning("expire_changelogs"));
        claimChangelogs(main, changelogs);
        report();
        return findings;
    }

    private void claimBranch(String name) {
        TableHandle branch = main.onBranch(name);
        boolean read = BranchOptions.readOrder(main, latest.schema()).contains(name);
        Holder holder = new Holder(
                Kind.BRANCH,
                "What only the branch '" + name + "' holds" + (read ? ", from which the table takes partitions" : ""),
                read ? null : cures.deleting("delete_branch", name));
        claimHistory(branch, branch.snapshots().all(), snapshot -> holder);
        claimChangelogs(branch, holder);
        for (Tag tag : branch.tags().all()) {
            claimState(
                    branch,
                    tag.snapshot(),
                    holder,
                    () -> branch.tags().find(tag.name()).isPresent(),
                    "The tag '" + tag.name() + "'");
        }
        folder.files().stream()
                .map(FileStatus::location)
                .filter(file -> file.isBelow(branch.paths().branchRoot()))
                .forEach(claimFor(holder));
    }

    private void claimTag(Tag tag) {
        Holder holder = new Holder(
                Kind.TAG,
                "What only the tag '" + tag.name() + "' holds for good, of snapshot "
                        + tag.snapshot().id(),
                cures.deleting("delete_tag", tag.name()));
        claimState(
                main,
                tag.snapshot(),
                holder,
                () -> main.tags().find(tag.name()).isPresent(),
                "The tag '" + tag.name() + "'");
        claim(main.paths().tags().file(tag.name()), holder);
    }

    /** Goes from the newest snapshot back, so that a file is the share of the last one that needs it. */
    private void claimHistory(TableHandle branch, List<Snapshot> snapshots, Function<Snapshot, Holder> holderOf) {
        for (int i = snapshots.size() - 1; i >= 0; i--) {
            Snapshot snapshot = snapshots.get(i);
            Holder holder = holderOf.apply(snapshot);
            claim(branch.paths().snapshots().file(snapshot.id()), holder);
            named.remainingMetadata(snapshot, claimFor(holder));
            named.changelog(snapshot, claimFor(holder));
            delta(snapshot, true, claimFor(holder));
            if (i + 1 < snapshots.size()) {
                delta(snapshots.get(i + 1), false, claimFor(holder));
            }
            if (i == 0) {
                claimState(
                        branch,
                        snapshot,
                        holder,
                        () -> branch.snapshots().exists(snapshot.id()),
                        "Snapshot " + snapshot.id());
            }
        }
    }

    private void claimChangelogs(TableHandle branch, Holder holder) {
        for (Snapshot changelog : branch.changelogs().all()) {
            claim(branch.paths().changelogs().file(changelog.id()), holder);
            named.remainingMetadata(changelog, claimFor(holder));
            named.changelog(changelog, claimFor(holder));
            delta(changelog, true, claimFor(holder));
            delta(changelog, false, claimFor(holder));
        }
    }

    /** Metadata that is missing is no fault if whatever held it has gone meanwhile. */
    private void claimState(
            TableHandle branch, Snapshot snapshot, Holder holder, BooleanSupplier stillThere, String label) {
        named.remainingMetadata(snapshot, claimFor(holder));
        if (!NamedBy.unlessGone(() -> liveFiles(branch, snapshot, claimFor(holder))) && stillThere.getAsBoolean()) {
            incomplete = true;
            if (!snapshot.equals(latest.snapshot()) || holder.kind().isLasting()) {
                findings.add(new Finding(
                        "missing files",
                        Severity.ERROR,
                        label + " of " + branch.key()
                                + " lacks a manifest, which stops its readers and the table's upkeep",
                        holder.kind() == Kind.TAG ? holder.cure() : null));
            }
        }
    }

    private void liveFiles(TableHandle branch, Snapshot snapshot, Consumer<Location> action) {
        new TableState(branch, branch.schemas().byId(snapshot.schemaId()), snapshot)
                .liveFiles(context)
                .forEach(entry -> named.files(entry, action));
    }

    /** The files that a snapshot added, or those that it deleted. */
    private void delta(Snapshot snapshot, boolean added, Consumer<Location> action) {
        NamedBy.unlessGone(() ->
                named.entries(main.manifests().read(snapshot.deltaManifestList()), PartitionFilter.ALL, entry -> {
                    if (entry.isAdd() == added) {
                        named.files(entry, action);
                    }
                }));
    }

    private Consumer<Location> claimFor(Holder holder) {
        return file -> claim(file, holder);
    }

    private void claim(Location file, Holder holder) {
        if (folder.has(file)) {
            holders.merge(
                    file,
                    holder,
                    (first, next) -> first.kind().isLasting() && next.kind().isLasting() && !first.equals(next)
                            ? SHARED
                            : first);
        }
    }

    private void report() {
        Holder orphans = new Holder(
                Kind.ORPHANS, "No snapshot, tag or branch names them", cures.cleaning("remove_orphan_files"));
        long cutoff = OrphanFiles.beforeJobs(main, OrphanFiles.cutoff(null), context.withWarnings(warning -> {}));
        Map<Holder, Share> shares =
                new TreeMap<>(Comparator.comparing(Holder::kind).thenComparing(Holder::detail));
        for (FileStatus file : folder.files()) {
            Holder holder = holders.get(file.location());
            if (holder == null && BlobPacks.isPack(file.location().name())) {
                holder = new Holder(Kind.OTHER_FILES, "Packs of BLOBs, which only DROP TABLE deletes", null);
            } else if (holder == null && isSwept(file.location())) {
                holder = incomplete ? UNKNOWN : file.modifiedMillis() < cutoff ? orphans : UNCOMMITTED;
            } else if (holder == null) {
                holder = main.paths().isHistory(file.location()) ? METADATA : OTHER;
            }
            shares.merge(holder, new Share(1, file.size()), Share::plus);
        }
        long total = shares.values().stream().mapToLong(Share::bytes).sum();
        shares.forEach((holder, share) -> findings.add(new Finding(
                holder.kind().subject(),
                holder.kind().isWaste() && share.bytes() > MUCH * total ? Severity.WARNING : Severity.INFO,
                share,
                holder.detail(),
                holder.cure())));
    }

    /** Whether the file lies where only Paimon's writers put any, and so where orphans are removed from. */
    private boolean isSwept(Location file) {
        TablePaths paths = main.paths();
        Location parent = file.parent();
        return List.of(
                                paths.snapshots().folder(),
                                paths.changelogs().folder(),
                                paths.schemas().folder(),
                                paths.tags().folder())
                        .contains(parent)
                ? file.name().startsWith(".") && file.name().endsWith(".tmp")
                : List.of(paths.manifestFolder(), paths.indexFolder(), paths.statisticsFolder())
                                .contains(parent)
                        || parent.name().matches("bucket-(\\d+|postpone)");
    }
}
