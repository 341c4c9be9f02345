package dev.skiff.storage.commit;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.Ledger;
import dev.skiff.storage.snapshot.Snapshot;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a snapshot has in the place of what it would take over from its parent.
 *
 * @param files the parent's live files, or those that are left of them, to be listed in new manifests; null to keep the old
 * @param hints options for those manifests, in the place of the table's
 * @param watermark null to keep the parent's
 * @param ledger null to keep the parent's
 */
public record Inheritance(
        @Nullable List<ManifestEntry> files,
        Map<String, String> hints,
        @Nullable Long watermark,
        @Nullable Ledger ledger) {
    static final Inheritance USUAL = new Inheritance(null, Map.of(), null, null);

    /** For a write, whose {@code end-input.watermark} can only raise the table's. */
    public static Inheritance ofWrite(TableState parent, TableOptions options) {
        return raising(parent.snapshot(), options);
    }

    /** For the first rows of a table, which has no watermark yet. */
    public static Inheritance ofFirstRows(TableSchema schema) {
        return raising(null, schema.options());
    }

    private static Inheritance raising(@Nullable Snapshot snapshot, TableOptions options) {
        Long given = options.longInteger("end-input.watermark").orElse(null);
        Long old = snapshot == null ? null : snapshot.watermark();
        return given == null || (old != null && old >= given) ? USUAL : USUAL.withWatermark(given);
    }

    /** Refuses a parent whose manifests say more than Skiff can write again. */
    public static Inheritance restating(TableState parent, List<ManifestFile> manifests, List<ManifestEntry> files) {
        for (ManifestFile manifest : manifests) {
            if (!parent.store().manifests().isRewritable(manifest)) {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "Cannot write the manifests of " + parent.store().name() + " again: " + manifest.fileName()
                                + " has fields that Skiff does not know");
            }
        }
        return new Inheritance(files, Map.of(), null, null);
    }

    public Inheritance withWatermark(@Nullable Long other) {
        return new Inheritance(files, hints, other, ledger);
    }

    public Inheritance withOptions(Map<String, String> others) {
        return new Inheritance(files, others, watermark, ledger);
    }

    @Nullable
    Long watermarkAfter(@Nullable Snapshot parent) {
        return watermark != null || parent == null ? watermark : parent.watermark();
    }

    long recordsAfter(@Nullable Snapshot parent) {
        return files != null ? Section.storedRows(files) : parent == null ? 0 : parent.totalRecordCount();
    }
}
