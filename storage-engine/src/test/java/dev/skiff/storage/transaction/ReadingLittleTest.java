package dev.skiff.storage.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.commit.FileHistory;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.maintain.Tags;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.snapshot.TableHandle;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Work on one partition must not read the manifests of others, or it would slow down as the table grows. */
class ReadingLittleTest {
    private final Set<String> filesRead = ConcurrentHashMap.newKeySet();

    @TempDir
    Path folder;

    @Test
    void aCommitThatLiftsLevel0SkipsTheManifestsWithoutIt() {
        TestTable table = TestTable.create(folder, "primary-key=p,k bucket=1 deletion-vectors.enabled=true");
        table.commit(transaction -> table.run(transaction, writer -> {
            writer.overwrite(Map.of());
            writer.insert(TestTable.batch("1 1 1"));
        }));
        List<String> others = manifestsOf(table);

        reopened(table).insert("2 2 2");

        assertThat(filesRead).isNotEmpty().doesNotContainAnyElementsOf(others);
        assertThat(table.rows()).containsExactly("1 1 1", "2 2 2");
    }

    @Test
    void expiryReadsOnlyThosePartitionsOfATagThatLoseFiles() {
        TestTable table = TestTable.create(folder, "snapshot.num-retained.min=1 snapshot.num-retained.max=1");
        table.insert("1 1 1");
        List<String> others = manifestsOf(table);
        table.insert("2 2 2");
        Tags.create(table.store(), "kept", null, null);
        table.insert("2 3 3");

        TestTable watched = reopened(table);
        watched.commit(transaction ->
                watched.run(transaction, writer -> writer.dropPartitions(List.of(Map.of("p", 2)))));

        assertThat(filesRead).isNotEmpty().doesNotContainAnyElementsOf(others);
        assertThat(table.filesOnDisk())
                .filteredOn(file -> file.toString().contains("p=2"))
                .hasSize(1);
    }

    private static List<String> manifestsOf(TestTable table) {
        return table
                .store()
                .snapshots()
                .latest()
                .orElseThrow()
                .dataManifests(table.store().manifests())
                .stream()
                .map(ManifestFile::fileName)
                .toList();
    }

    /** The table with nothing cached, and its reads noted. */
    private TestTable reopened(TestTable table) {
        TableHandle store = table.store();
        FileIo watched = (FileIo) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {FileIo.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("read")) {
                        filesRead.add(((Location) arguments[0]).name());
                    }
                    try {
                        return method.invoke(store.io(), arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        return new TestTable(
                table.warehouse(),
                FileHistory.tableAt(store.name(), watched, store.paths().root()),
                table.context());
    }
}
