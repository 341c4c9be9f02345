package dev.skiff.storage.doctor;

import dev.skiff.storage.doctor.Holder.Kind;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.maintain.Retention;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.StreamingJob;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says why each snapshot of the main branch is still there: for its retention, for a consumer or a job, or for no reason. */
final class SnapshotHolders {
    private final Holder recent;
    private final Holder old;

    /** The oldest snapshot that the retention keeps. */
    private final long firstRetained;

    /** By the first snapshot that each keeps. Expiry stops there, so it keeps the later ones too. */
    private final NavigableMap<Long, Holder> holds = new TreeMap<>();

    /** The snapshots are all that there are, oldest first. */
    SnapshotHolders(TableState latest, List<Snapshot> snapshots, TaskContext context) {
        TableHandle store = latest.store();
        Cures cures = new Cures(store);
        firstRetained =
                firstRetained(snapshots, Retention.ofSnapshots(latest.schema().options()));
        String all = "max_deletes => " + Math.max(1, snapshots.size());
        String expire = cures.cleaning("expire_snapshots", all);
        recent = new Holder(
                Kind.RECENT_SNAPSHOTS,
                "What the 'snapshot.*-retained' options keep for time travel, streams and running queries, which the cure gives up",
                cures.cleaning("expire_snapshots", "retain_max => 1", all));
        old = new Holder(
                Kind.OLD_SNAPSHOTS,
                "The snapshots before " + firstRetained + " are past their retention"
                        + (latest.schema().isWriteOnly()
                                ? ". The table is 'write-only', so its writers expire nothing"
                                : ""),
                expire);
        for (StreamingJob job :
                StreamingJobs.at(store, latest.snapshot(), context).unfinished()) {
            if (store.snapshots().exists(job.snapshotId())) {
                holds.put(
                        job.snapshotId(),
                        new Holder(
                                Kind.HELD_FOR_A_JOB,
                                "Past their retention, but needed to restore "
                                        + job.describe(context.settings().zone()),
                                expire == null ? null : Doctor.release(job) + "; " + expire));
            }
        }
        Map<Long, List<String>> consumers = new HashMap<>();
        store.consumers()
                .all()
                .forEach((id, next) -> consumers
                        .computeIfAbsent(next, key -> new ArrayList<>())
                        .add(id));
        consumers.forEach((next, ids) -> holds.put(
                next,
                new Holder(
                        Kind.STALLED_CONSUMER,
                        "Past their retention, but kept from snapshot " + next + " on for "
                                + Amounts.named("consumer", ids) + ", whose position the cure forgets",
                        Stream.concat(
                                        ids.stream().map(id -> cures.call("reset_consumer", Cures.text(id))),
                                        Stream.ofNullable(expire))
                                .collect(Collectors.joining("; ")))));
    }

    Holder of(Snapshot snapshot) {
        Map.Entry<Long, Holder> hold = holds.floorEntry(snapshot.id());
        return snapshot.id() >= firstRetained ? recent : hold == null ? old : hold.getValue();
    }

    /** A snapshot's time counts from when its successor was committed. */
    private static long firstRetained(List<Snapshot> snapshots, Retention retention) {
        int first = 0;
        while (first + 1 < snapshots.size()
                && snapshots.size() - first > retention.min()
                && (snapshots.size() - first > retention.max()
                        || snapshots.get(first + 1).timeMillis() < retention.olderThanMillis())) {
            first++;
        }
        return snapshots.isEmpty() ? Snapshot.FIRST_ID : snapshots.get(first).id();
    }
}
