package dev.skiff.storage.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.index.IndexFiles;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.scan.TableState;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two writers extend a hash index that is larger than the pieces in which it is compared. */
class RacingHashIndexTest {
    private static final int STORED = 140_000;

    @TempDir
    Path folder;

    @Test
    void theIndexEndsWithEachHashOnce() {
        TestTable raced = TestTable.create(folder.resolve("raced"), "primary-key=p,k write-only=true");
        raced.insert(rows(0, STORED));
        TableTransaction late = raced.flushed(rows(STORED - 5, 2 * STORED));
        raced.insert(rows(2 * STORED - 5, 2 * STORED + 5));
        late.commit(raced.context());

        TestTable alone = TestTable.create(folder.resolve("alone"), "primary-key=p,k write-only=true");
        alone.insert(rows(0, 2 * STORED + 5));
        assertThat(sortedHashes(raced)).hasSizeGreaterThan(2 * STORED - 100).isEqualTo(sortedHashes(alone));
    }

    private static String[] rows(int from, int to) {
        return IntStream.range(from, to).mapToObj(key -> "1 " + key + " 0").toArray(String[]::new);
    }

    private static int[] sortedHashes(TestTable table) {
        TableState state = TableState.latest(table.store());
        IntStream.Builder hashes = IntStream.builder();
        for (IndexEntry entry : state.indexEntries()) {
            new IndexFiles(table.store(), state.schema()).forEachHash(entry, hashes);
        }
        return hashes.build().sorted().toArray();
    }
}
