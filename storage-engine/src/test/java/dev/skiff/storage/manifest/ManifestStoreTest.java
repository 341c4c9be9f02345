package dev.skiff.storage.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.snapshot.FakeHistory;
import dev.skiff.storage.type.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestStoreTest {
    @TempDir
    Path warehouse;

    @Test
    void entriesRollOverSeveralManifestsInOrder() {
        FakeHistory table = FakeHistory.create(warehouse, Map.of("manifest.target-file-size", "16 kb"));
        List<ManifestEntry> entries = IntStream.range(0, 3000)
                .mapToObj(i -> FakeHistory.entry(UUID.nameUUIDFromBytes(new byte[] {(byte) i, (byte) (i >> 8)})
                        .toString()))
                .toList();
        ManifestStore store = table.store().manifests();
        ManifestList list = store.writeList(store.writeManifests(entries, table.schema()));
        ManifestStore fresh = table.reopened().manifests();
        assertThat(fresh.read(list)).hasSizeGreaterThan(1);
        assertThat(entriesOf(fresh, fresh.read(list))).isEqualTo(entries);
    }

    @Test
    void indexEntriesOfOtherTypesComeBackUnchanged() {
        FakeHistory table = FakeHistory.create(warehouse, Map.of());
        IndexEntry.GlobalIndex global =
                new IndexEntry.GlobalIndex(1, 2, 3, List.of(4), new Bytes(new byte[] {5}), null);
        List<IndexEntry> entries = List.of(
                new IndexEntry(BinaryRow.EMPTY, 0, "btree", "a", 1, 2, List.of(), "s3://b/a", global),
                new IndexEntry(
                        BinaryRow.EMPTY,
                        1,
                        IndexEntry.DELETION_VECTORS,
                        "b",
                        1,
                        1,
                        List.of(new IndexEntry.VectorRange("f", 1, 2, null)),
                        null,
                        null));
        assertThat(table.reopened()
                        .manifests()
                        .readIndex(table.store().manifests().writeIndex(entries)))
                .isEqualTo(entries);
    }

    @Test
    void aDamagedManifestNeverGivesOtherEntries() throws IOException {
        FakeHistory table = FakeHistory.create(warehouse, Map.of());
        List<ManifestEntry> entries = entries("f", 20);
        ManifestFile manifest = table.store()
                .manifests()
                .writeManifests(entries, table.schema())
                .get(0);
        Path file =
                Path.of(table.store().manifests().location(manifest.fileName()).path());
        byte[] valid = Files.readAllBytes(file);
        Random random = new Random(4);
        for (int round = 0; round < 300; round++) {
            byte[] damaged = Arrays.copyOf(valid, round % 5 == 0 ? random.nextInt(valid.length) : valid.length);
            if (round % 5 != 0) {
                // The header's schema has no checksum, so only the block is sure to be noticed.
                damaged[valid.length - 1 - random.nextInt(200)] ^= (byte) (1 << random.nextInt(8));
            }
            Files.write(file, damaged);
            try {
                assertThat(table.reopened().manifests().read(manifest)).isEqualTo(entries);
            } catch (SkiffException e) {
                assertThat(e).hasMessageContaining(manifest.fileName());
            }
        }
    }

    @Test
    void aListThatIsCutOffIsNoticedWithoutItsSize() throws IOException {
        FakeHistory table = FakeHistory.create(warehouse, Map.of());
        String name = table.commit("+f").deltaManifestList().fileName();
        Path file = Path.of(table.store().manifests().location(name).path());
        byte[] valid = Files.readAllBytes(file);
        for (int lost = 1; lost < 60; lost++) {
            Files.write(file, Arrays.copyOf(valid, valid.length - lost));
            assertThatThrownBy(() -> table.reopened().manifests().read(new ManifestList(name, null)))
                    .hasMessageContaining(name);
        }
    }

    @Test
    void mergingCancelsPairsAndKeepsADeleteWhoseAddLiesOutside() {
        FakeHistory table = FakeHistory.create(warehouse, Map.of("manifest.merge-min-count", "4"));
        ManifestStore store = table.store().manifests();
        List<ManifestEntry> large = entries("old", 2000);
        List<ManifestEntry> small = entries("new", 3);
        List<ManifestFile> manifests = new ArrayList<>();
        for (List<ManifestEntry> entries :
                List.of(large, small, List.of(large.get(7).asDelete()))) {
            manifests.addAll(store.writeManifests(entries, table.schema()));
        }
        assertThat(store.merge(manifests, table.schema())).isEqualTo(manifests);
        manifests.addAll(store.writeManifests(List.of(small.get(1).asDelete()), table.schema()));
        List<ManifestFile> merged = store.merge(manifests, table.schema());
        assertThat(merged).hasSize(2).startsWith(manifests.get(0));
        assertThat(store.read(merged.get(1)))
                .containsExactly(small.get(0), small.get(2), large.get(7).asDelete());
    }

    @Test
    void manyDeadEntriesAreDroppedWhateverTheCount() {
        FakeHistory table = FakeHistory.create(warehouse, Map.of());
        ManifestStore store = table.store().manifests();
        List<ManifestEntry> added = entries("f", 1000);
        List<ManifestFile> manifests = new ArrayList<>(store.writeManifests(added, table.schema()));
        manifests.addAll(store.writeManifests(
                added.stream().skip(2).map(ManifestEntry::asDelete).toList(), table.schema()));
        assertThat(entriesOf(store, store.merge(manifests, table.schema()))).isEqualTo(added.subList(0, 2));
    }

    @Test
    void aManifestWithAnUnknownFieldIsReadButNeverRewritten() {
        FakeHistory table = FakeHistory.create(warehouse, Map.of("manifest.merge-min-count", "2"));
        Schema later = new Schema.Parser()
                .parse(ManifestSchemas.MANIFEST
                        .toString()
                        .replaceFirst("]}$", ",{\"name\":\"_LATER\",\"type\":\"long\"}]}"));
        ManifestEntry entry = FakeHistory.entry("f");
        List<Object> fields = new ArrayList<>(ManifestCodec.encode(entry));
        fields.add(7L);
        AvroOutput output = new AvroOutput(later);
        output.append(fields);
        byte[] content = output.finish();
        ManifestStore store = table.store().manifests();
        table.store().io().replace(store.location("manifest-later"), content);
        List<ManifestFile> manifests = new ArrayList<>();
        ManifestSummary summary = new ManifestSummary(List.of());
        summary.add(entry);
        manifests.add(summary.describe("manifest-later", content.length));
        manifests.addAll(store.writeManifests(entries("a", 1), table.schema()));
        manifests.addAll(store.writeManifests(entries("b", 1), table.schema()));
        assertThat(store.read(manifests.get(0))).containsExactly(entry);
        assertThat(store.merge(manifests, table.schema())).hasSize(2).startsWith(manifests.get(0));
    }

    private static List<ManifestEntry> entries(String prefix, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> FakeHistory.entry(prefix + i))
                .toList();
    }

    private static List<ManifestEntry> entriesOf(ManifestStore store, List<ManifestFile> manifests) {
        return manifests.stream()
                .flatMap(manifest -> store.read(manifest).stream())
                .toList();
    }
}
