package dev.skiff.storage.maintain;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lists a table's live files in as few manifests as their target size allows, without the entries of deleted files. */
public final class ManifestCompaction {
    /** The manifests of a snapshot, of which {@code small} are below the target size. */
    public record Census(int manifests, long bytes, long small, long deletedEntries) {
        public static Census of(TableState state) {
            List<ManifestFile> manifests = Commits.manifestsOf(state);
            long target = state.schema().options().bytes("manifest.target-file-size", 8 << 20);
            return new Census(
                    manifests.size(),
                    manifests.stream().mapToLong(ManifestFile::fileSize).sum(),
                    manifests.stream().filter(one -> one.fileSize() < target).count(),
                    manifests.stream().mapToLong(ManifestFile::deletedFiles).sum());
        }

        public boolean canShrink() {
            return small > 1 || deletedEntries > 0;
        }
    }

    private ManifestCompaction() {}

    /** Returns the state after the commit; none if there was nothing to gain. */
    public static Optional<TableState> run(TableHandle store, Map<String, String> hints, TaskContext context) {
        return Commits.run(store, context, latest -> {
            TableSchema hinted = latest.schema().withOptions(hints);
            return Census.of(latest.withSchema(hinted)).canShrink()
                    ? new Commit(CommitKind.COMPACT, FileChanges.NONE)
                            .inheriting(Commits.restating(latest, context).withOptions(hints))
                    : Commit.NOTHING;
        });
    }
}
