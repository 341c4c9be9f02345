package dev.skiff.storage.maintain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.snapshot.FakeHistory;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Expiry looks at every snapshot that stays, and yet a commit must not pay for all of them each time. */
class ExpiryCostTest {
    private final List<String> requests = new ArrayList<>();
    private final TaskContext context = TaskContext.standalone().withWarnings(warning -> {
        throw new AssertionError(warning);
    });

    @TempDir
    Path warehouse;

    private int commits;

    @Test
    void aConnectionReadsEachSnapshotOnce() {
        FakeHistory table = filled(100);
        TableHandle store = watched(table);
        commitAndExpire(table, store);
        for (int i = 0; i < 10; i++) {
            assertThat(commitAndExpire(table, store)).isLessThan(50);
        }
        assertThat(store.snapshots().ids()).hasSize(100);
        assertThat(table.filesOnDisk()).hasSize(100);
    }

    @Test
    void newConnectionsShareTheCostOfALongHistory() {
        FakeHistory table = filled(210);
        List<Integer> costs = new ArrayList<>();
        for (int i = 0; i < 24; i++) {
            costs.add(commitAndExpire(table, watched(table)));
        }
        assertThat(costs).filteredOn(cost -> cost > 15).hasSize(1);
        assertThat(table.store().snapshots().ids()).hasSize(210);
    }

    private FakeHistory filled(int kept) {
        FakeHistory table = FakeHistory.create(warehouse, Map.of("snapshot.num-retained.max", Integer.toString(kept)));
        table.commit("+f" + commits++);
        while (commits < kept) {
            table.commit("-f" + (commits - 1), "+f" + commits++);
        }
        return table;
    }

    /** Returns the number of the expiry's requests. */
    private int commitAndExpire(FakeHistory table, TableHandle store) {
        table.commit("-f" + (commits - 1), "+f" + commits++);
        requests.clear();
        SnapshotExpiry.afterCommit(store, table.schema(), context);
        return requests.size();
    }

    private TableHandle watched(FakeHistory table) {
        return table.reopened().withIo((FileIo) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {FileIo.class}, (proxy, method, arguments) -> {
                    if (!method.getName().equals("holderOf")) {
                        requests.add(method.getName());
                    }
                    try {
                        return method.invoke(table.store().io(), arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
