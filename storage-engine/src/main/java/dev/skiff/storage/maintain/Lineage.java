package dev.skiff.storage.maintain;

import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.PartitionFilter;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotFiles;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The files that come into a run of snapshots after its first, or into a run of kept changelogs.
 *
 * <p>A data file that is live in one snapshot and not in the one before must be added by a manifest that only the later
 * lists, or deleted by one that only the earlier lists. So only those manifests are read: mostly the delta. What has been
 * read is kept in the cache, so that the expiry after each commit reads only the newest snapshot.
 */
final class Lineage {
    /** So many snapshots are read at once, and held in memory. */
    private static final int CHUNK = 64;

    /** About what a name or a manifest's description takes in memory. */
    private static final long ITEM_BYTES = 300;

    private final NamedBy named;
    private final SnapshotFiles run;
    private final Location key;
    private final Needs needs;

    /** What the members of a run must keep. */
    private enum Needs {
        STATE,
        /** A changelog of a table without a producer, which is the files that the snapshot added. */
        DELTA,
        CHANGELOG
    }

    /** What a member of the run names, but for its data files. */
    private record Member(Snapshot snapshot, List<ManifestFile> manifests, List<String> names) {}

    /** The manifests that a member has and the one before has not, and the other way round. */
    private record Step(long id, List<ManifestFile> came, List<ManifestFile> went) {}

    /** What has been read of a run. */
    private static final class Known {
        final Needs needs;
        final NavigableMap<Long, Step> steps = new TreeMap<>();
        /** The id of a member that names a file: the last, or the last to which it was new. */
        final Map<String, Long> namedBy = new HashMap<>();
        /** The id up to which the steps have been searched for a partition's data files. */
        final Map<BinaryRow, Long> searched = new HashMap<>();

        @Nullable
        Member last;

        Optional<FileStatus> lastFile = Optional.empty();

        Known(Needs needs) {
            this.needs = needs;
        }

        long bytes() {
            return ITEM_BYTES * (3L * steps.size() + namedBy.size() + searched.size());
        }
    }

    private Lineage(NamedBy named, SnapshotFiles run, Needs needs) {
        this.named = named;
        this.run = run;
        this.key = folderOf(run);
        this.needs = needs;
    }

    static Lineage ofSnapshots(NamedBy named, TableHandle branch) {
        return new Lineage(named, branch.upkeep().snapshots(), Needs.STATE);
    }

    static Lineage ofChangelogs(NamedBy named, TableHandle branch) {
        boolean deltas = branch.schemas()
                .findLatest()
                .map(schema -> Retention.deltasAreChangelog(schema.options()))
                .orElse(true);
        return new Lineage(named, branch.upkeep().changelogs(), deltas ? Needs.DELTA : Needs.CHANGELOG);
    }

    /** Whether the run has been read before, so that little of it is new. */
    static boolean isKnown(TableHandle branch, SnapshotFiles run) {
        return branch.manifests().hasNote(folderOf(run));
    }

    /** A member that a listing showed. If it has gone, so may its files, and the error is the same. */
    static Snapshot read(SnapshotStore run, long id) {
        return run.find(id).orElseThrow(() -> run.lost(id));
    }

    /** Spares what comes into the run, which has these ids. The filter must let the candidates' partitions through. */
    void spare(List<Long> ids, Candidates candidates, PartitionFilter partitions) {
        if (needs == Needs.CHANGELOG && !candidates.mayHaveChangelog()) {
            return;
        }
        Known known = named.manifests()
                .takeNote(key, Known.class)
                .filter(kept -> holds(kept, ids))
                .orElseGet(() -> new Known(needs));
        try {
            long first = ids.get(0);
            known.steps.headMap(first).clear();
            known.namedBy.values().removeIf(id -> id < first);
            known.searched.values().removeIf(id -> id < first);
            catchUp(known, ids);
            if (candidates.hasDataFiles()) {
                search(known, ids, candidates.partitions(), partitions);
            }
            candidates.spareIf(known.namedBy::containsKey);
        } finally {
            named.manifests().keepNote(key, known, known.bytes());
        }
    }

    /** Whatever changes a run in its middle removes all that follows, so it is enough that the last file is untouched. */
    private boolean holds(Known known, List<Long> ids) {
        Member last = known.last;
        if (last == null || known.needs != needs) {
            return false;
        }
        long id = last.snapshot.id();
        return ids.stream().allMatch(listed -> listed > id || known.steps.containsKey(listed))
                && status(id).equals(known.lastFile)
                && run.find(id).equals(Optional.of(last.snapshot));
    }

    private void catchUp(Known known, List<Long> ids) {
        List<Long> unread = ids.stream()
                .filter(id -> known.steps.isEmpty() || id > known.steps.lastKey())
                .toList();
        if (unread.isEmpty()) {
            return;
        }
        // Should the reading fail half way, this fits no member, and the next reader starts afresh.
        known.lastFile = status(unread.get(unread.size() - 1));
        inChunks(unread, this::member, (id, member) -> {
            Member before = known.last;
            List<ManifestFile> earlier = before != null && needs == Needs.STATE ? before.manifests : List.of();
            known.steps.put(id, new Step(id, minus(member.manifests, earlier), minus(earlier, member.manifests)));
            member.names.forEach(name -> known.namedBy.put(name, id));
            known.last = member;
        });
    }

    private Member member(long id) {
        Snapshot snapshot = read(run, id);
        List<String> names = new ArrayList<>();
        List<ManifestFile> manifests = new ArrayList<>();
        Consumer<Location> note = file -> names.add(file.name());
        named.changelog(snapshot, note);
        if (needs == Needs.STATE) {
            named.metadata(snapshot, note);
            manifests.addAll(snapshot.dataManifests(named.manifests()));
        } else if (needs == Needs.DELTA) {
            named.remainingMetadata(snapshot, note);
            NamedBy.unlessGone(() -> manifests.addAll(named.manifests().read(snapshot.deltaManifestList())));
        }
        return new Member(snapshot, manifests, names);
    }

    /** Notes the data files that come into some partitions or, for null, into all. */
    private void search(Known known, List<Long> ids, @Nullable Set<BinaryRow> wanted, PartitionFilter partitions) {
        // The state of the first snapshot is not a step.
        long start = needs == Needs.STATE ? ids.get(0) : ids.get(0) - 1;
        long from = wanted == null
                ? start
                : wanted.stream()
                        .mapToLong(partition -> known.searched.getOrDefault(partition, start))
                        .min()
                        .orElse(start);
        inChunks(
                List.copyOf(known.steps.tailMap(from, false).values()),
                step -> arrivals(step, partitions),
                (step, names) -> names.forEach(name -> known.namedBy.merge(name, step.id, Math::max)));
        if (wanted != null) {
            wanted.forEach(partition -> known.searched.put(partition, known.steps.lastKey()));
        }
    }

    private List<String> arrivals(Step step, PartitionFilter partitions) {
        Map<ManifestEntry.Identity, Integer> balance = new HashMap<>();
        Runnable reading = () -> {
            named.entries(step.came, partitions, entry -> count(balance, entry, 1));
            named.entries(step.went, partitions, entry -> count(balance, entry, -1));
        };
        if (needs == Needs.STATE) {
            reading.run();
        } else {
            NamedBy.unlessGone(reading);
        }
        List<String> names = new ArrayList<>();
        balance.forEach((file, count) -> {
            if (count > 0) {
                names.add(file.fileName());
                names.addAll(file.extraFiles());
            }
        });
        return names;
    }

    private static void count(Map<ManifestEntry.Identity, Integer> balance, ManifestEntry entry, int sign) {
        balance.merge(entry.identity(), entry.isAdd() ? sign : -sign, (a, b) -> a + b == 0 ? null : a + b);
    }

    private static List<ManifestFile> minus(List<ManifestFile> manifests, List<ManifestFile> others) {
        Set<String> names = others.stream().map(ManifestFile::fileName).collect(Collectors.toSet());
        return manifests.stream()
                .filter(manifest -> !names.contains(manifest.fileName()))
                .toList();
    }

    /** Reads side by side where each read is a request, and hands the results over in order. */
    private <I, O> void inChunks(List<I> inputs, Function<I, O> reader, BiConsumer<I, O> action) {
        int threads = key.isRemote() ? named.context().threads() : 1;
        for (int start = 0; start < inputs.size(); start += CHUNK) {
            List<I> chunk = inputs.subList(start, Math.min(inputs.size(), start + CHUNK));
            List<O> results = named.context().workers().map(chunk, threads, reader);
            for (int i = 0; i < chunk.size(); i++) {
                action.accept(chunk.get(i), results.get(i));
            }
        }
    }

    private static Location folderOf(SnapshotFiles run) {
        return run.location(Snapshot.FIRST_ID).parent();
    }

    private Optional<FileStatus> status(long id) {
        return named.store().io().status(run.location(id));
    }
}
