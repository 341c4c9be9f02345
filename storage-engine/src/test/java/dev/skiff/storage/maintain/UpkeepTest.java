package dev.skiff.storage.maintain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.evolution.SchemaChange;
import dev.skiff.storage.snapshot.FakeHistory;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpkeepTest {
    private static final Retention ONLY_LATEST = new Retention(1, 1, 0, 1000);

    private final List<String> warnings = new ArrayList<>();
    private final TaskContext context = TaskContext.standalone().withWarnings(warnings::add);

    @TempDir
    Path warehouse;

    @AfterEach
    void nothingWentWrongQuietly() {
        assertThat(warnings)
                .allMatch(warning -> warning.matches(".*(does not lead on|of the branch was not copied).*"));
    }

    @Test
    void expiryRemovesWhatWasDroppedAndLeavesNoOrphan() throws InterruptedException {
        FakeHistory table = FakeHistory.create(warehouse, Map.of("manifest.merge-min-count", "2"));
        table.commit("+a", "+b", "~log");
        table.commit("^a");
        table.commit("-b", "+c");
        assertThat(SnapshotExpiry.run(table.store(), Map.of(), ONLY_LATEST, context)
                        .snapshots())
                .isEqualTo(2);
        assertThat(table.filesOnDisk()).containsExactly("a", "c");
        assertThat(live(table)).containsExactly("a", "c");
        assertThat(removeOrphans(table)).isZero();
    }

    @Test
    void retentionCountsAgesAndLimits() {
        FakeHistory table = FakeHistory.create(warehouse, Map.of());
        for (int i = 0; i < 12; i++) {
            table.commit("+f" + i);
        }
        TableHandle store = table.store();
        SnapshotExpiry.afterCommit(store, table.schema(), context);
        assertThat(store.snapshots().ids()).hasSize(12);
        assertThat(SnapshotExpiry.run(store, Map.of(), new Retention(1, 11, 0, 50), context)
                        .snapshots())
                .isEqualTo(1);
        assertThat(SnapshotExpiry.run(store, Map.of(), new Retention(1, 99, Long.MAX_VALUE, 2), context)
                        .snapshots())
                .isEqualTo(2);
        store.consumers().save("reader", 6);
        assertThat(SnapshotExpiry.run(store, Map.of(), ONLY_LATEST, context).snapshots())
                .isEqualTo(2);
        store.consumers().delete("reader");
        SnapshotExpiry.run(store, Map.of(), new Retention(3, 99, Long.MAX_VALUE, 50), context);
        assertThat(store.snapshots().ids()).containsExactly(10L, 11L, 12L);
    }

    @Test
    void aTagAndThenABranchHoldTheirFiles() throws InterruptedException {
        FakeHistory table = FakeHistory.create(warehouse, Map.of());
        table.commit("+a");
        Tags.create(table.store(), "first", null, null);
        Branches.create(table.store(), "side", "first");
        table.commit("-a", "+b");
        Tags.create(table.store(), "second", null, null);
        table.commit("-b", "+c");
        SnapshotExpiry.run(table.store(), Map.of(), ONLY_LATEST, context);
        assertThat(table.filesOnDisk()).containsExactly("a", "b", "c");
        Tags.delete(table.store(), "first", context);
        Tags.delete(table.store(), "second", context);
        assertThat(table.filesOnDisk()).containsExactly("a", "c");
        assertThat(live(table.onBranch("side"))).containsExactly("a");
        Branches.delete(table.store(), "side", context);
        removeOrphans(table);
        assertThat(table.filesOnDisk()).containsExactly("c");
    }

    @Test
    void aTagWithARetentionGoesWithALaterCommit() throws InterruptedException {
        FakeHistory table = FakeHistory.create(warehouse, Map.of());
        table.commit("+a");
        Tags.create(table.store(), "brief", null, Duration.ofMillis(1));
        Tag lasting = Tags.create(table.store(), "lasting", null, Duration.ofDays(1));
        Thread.sleep(5);
        SnapshotExpiry.afterCommit(table.store(), table.schema(), context);
        assertThat(table.store().tags().all()).containsExactly(lasting);
    }

    @Test
    void changelogsOutliveTheirSnapshotsWhenAskedTo() throws InterruptedException {
        for (String producer : List.of("input", "none")) {
            FakeHistory table = FakeHistory.create(
                    warehouse.resolve(producer),
                    Map.of(
                            "changelog-producer",
                            producer,
                            "snapshot.num-retained.min",
                            "1",
                            "snapshot.num-retained.max",
                            "1",
                            "changelog.num-retained.max",
                            "3",
                            "manifest.merge-min-count",
                            "2"));
            table.commit("+f1");
            for (int i = 2; i <= 6; i++) {
                table.commit("-f" + (i - 1), "+f" + i, "~log" + i);
                SnapshotExpiry.afterCommit(table.store(), table.schema(), context);
            }
            assertThat(table.store().snapshots().ids()).containsExactly(6L);
            assertThat(table.store().changelogs().ids()).containsExactly(4L, 5L);
            assertThat(removeOrphans(table)).isZero();
            assertThat(String.join(" ", table.filesOnDisk()))
                    .isEqualTo((producer.equals("none") ? "f4 f5 " : "") + "f6 log4 log5 log6");
        }
    }

    @Test
    void aRollbackReachesAnExpiredSnapshotThroughItsTag() {
        FakeHistory table = FakeHistory.create(warehouse, Map.of());
        table.commit("+a");
        Tags.create(table.store(), "early", null, null);
        table.commit("-a", "+b");
        table.commit("+c");
        Tags.create(table.store(), "late", null, null);
        SnapshotExpiry.run(table.store(), Map.of(), ONLY_LATEST, context);
        table.store().consumers().save("reader", 4);
        assertThat(Rollback.toSnapshot(table.store(), 1, context)).isEqualTo(new Rollback.Result(3, 1));
        assertThat(table.commit("+d").id()).isEqualTo(2);
        assertThat(live(table)).containsExactly("a", "d");
        assertThat(table.store().tags().all()).extracting(Tag::name).containsExactly("early");
        assertThat(table.store().consumers().nextSnapshot("reader")).contains(2L);
    }

    @Test
    void fastForwardBringsTheBranchsSchemas() {
        FakeHistory table = FakeHistory.create(warehouse, Map.of());
        table.commit("+a");
        Tags.create(table.store(), "fork", null, null);
        Branches.create(table.store(), "next", "fork");
        Table.open(table.store()).alter(List.of(new SchemaChange.SetComment("main")), TaskContext.standalone());
        Table.open(table.store().onBranch("next"))
                .alter(List.of(new SchemaChange.SetComment("next")), TaskContext.standalone());
        table.commit("+b");
        table.onBranch("next").commit("+c");
        FastForward.run(table.store(), "next", context);
        assertThat(live(table)).containsExactly("a", "c");
        assertThat(table.store().schemas().latest().comment()).isEqualTo("next");
    }

    @Test
    void aFastForwardFromAnExpiredForkNeverShowsAnEmptyTable() {
        FakeHistory table = FakeHistory.create(warehouse, Map.of());
        table.commit("+a");
        Tags.create(table.store(), "fork", null, null);
        Branches.create(table.store(), "next", "fork");
        table.commit("+b");
        SnapshotExpiry.run(table.store(), Map.of(), new Retention(1, 1, 0, 10), context);
        table.onBranch("next").commit("+c");
        FileIo watched = (FileIo) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {FileIo.class}, (proxy, method, arguments) -> {
                    assertThat(live(table)).contains("a");
                    try {
                        return method.invoke(table.store().io(), arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        FastForward.run(table.store().withIo(watched), "next", context);
        assertThat(live(table)).containsExactly("a", "c");
    }

    @Test
    void aTagThatOutlivedARollbackIsNotTakenForTheNewSnapshotOfItsId() {
        FakeHistory table = FakeHistory.create(warehouse, Map.of());
        table.commit("+a");
        table.commit("+b");
        Tag tag = Tags.create(table.store(), "old", null, null);
        Rollback.toSnapshot(table.store(), 1, context);
        table.store().tags().publish(tag);
        table.commit("+c");
        table.commit("+d");
        assertThatThrownBy(() -> Rollback.toTag(table.store(), "old", context))
                .hasMessageContaining("another snapshot 2");
        assertThat(live(table)).containsExactly("a", "c", "d");
        Branches.create(table.store(), "back", "old");
        FastForward.run(table.store(), "back", context);
        assertThat(live(table)).containsExactly("a", "b");
    }

    @Test
    void orphansAreSparedWhileTheyAreYoung() {
        FakeHistory table = FakeHistory.create(warehouse, Map.of());
        table.commit("+a");
        table.commit("+b");
        Rollback.toSnapshot(table.store(), 1, context);
        assertThat(OrphanFiles.remove(table.store(), null, false, context).files())
                .isZero();
        assertThatThrownBy(() -> OrphanFiles.remove(table.store(), Long.MAX_VALUE, false, context))
                .hasMessageContaining("future");
        assertThat(table.filesOnDisk()).containsExactly("a", "b");
    }

    @Test
    void noOrderOfUpkeepTakesAFileThatSomethingNeeds() throws InterruptedException {
        for (int seed = 5; seed < 11; seed++) {
            Random random = new Random(seed);
            FakeHistory main =
                    FakeHistory.create(warehouse.resolve("w" + seed), Map.of("manifest.merge-min-count", "3"));
            main.commit("+start");
            for (int step = 0; step < 50; step++) {
                List<FakeHistory> branches = branches(main);
                act(main, branches.get(random.nextInt(branches.size())), "n" + step, random);
                for (FakeHistory branch : branches(main)) {
                    List<Snapshot> held =
                            new ArrayList<>(branch.store().snapshots().all());
                    branch.store().tags().all().forEach(tag -> held.add(tag.snapshot()));
                    TableHandle fresh = branch.reopened();
                    for (Snapshot snapshot : held) {
                        assertThat(main.filesOnDisk())
                                .as("seed %d, step %d", seed, step)
                                .containsAll(live(fresh, snapshot));
                    }
                }
            }
        }
    }

    private void act(FakeHistory main, FakeHistory branch, String name, Random random) throws InterruptedException {
        TableHandle store = branch.store();
        List<Tag> tags = store.tags().all();
        String tag =
                tags.isEmpty() ? null : tags.get(random.nextInt(tags.size())).name();
        List<String> live = live(branch);
        int action = random.nextInt(14);
        if (action < 2) {
            SnapshotExpiry.run(store, Map.of(), new Retention(1, 1 + random.nextInt(2), 0, 50), context);
        } else if (action < 4) {
            Tags.create(store, name, null, null);
        } else if (action == 4 && tag != null) {
            Tags.delete(store, tag, context);
        } else if (action == 5 && tag != null) {
            Branches.create(store, name, tag);
        } else if (action == 6 && tag != null) {
            Rollback.toTag(store, tag, context);
        } else if (action == 7 && !store.paths().isMain()) {
            FastForward.run(main.store(), store.paths().branch(), context);
            // A copy ends as its original does.
            assertThat(live(main))
                    .map(UpkeepTest::ending)
                    .containsExactlyInAnyOrderElementsOf(
                            live.stream().map(UpkeepTest::ending).toList());
        } else if (action == 8) {
            removeOrphans(main);
        } else if (random.nextBoolean()) {
            branch.commit("-" + live.get(random.nextInt(live.size())), "+" + name);
        } else {
            branch.commit("+" + name);
        }
    }

    private static String ending(String fileName) {
        return fileName.substring(fileName.lastIndexOf('.') + 1);
    }

    private static List<FakeHistory> branches(FakeHistory main) {
        List<FakeHistory> branches = new ArrayList<>(List.of(main));
        main.store().branchNames().forEach(name -> branches.add(main.onBranch(name)));
        return branches;
    }

    private long removeOrphans(FakeHistory table) throws InterruptedException {
        Thread.sleep(2);
        return OrphanFiles.remove(table.store(), System.currentTimeMillis(), false, context)
                .files();
    }

    private List<String> live(FakeHistory table) {
        return live(table.reopened(), table.store().snapshots().latest().orElseThrow());
    }

    private List<String> live(TableHandle store, Snapshot snapshot) {
        return new TableState(store, store.schemas().latest(), snapshot)
                .liveFiles(context).stream()
                        .map(ManifestEntry::file)
                        .map(file -> file.fileName())
                        .sorted()
                        .toList();
    }
}
