package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.ManifestList;
import dev.skiff.storage.schema.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The content of a snapshot file, which tags and kept changelogs repeat. */
public final class SnapshotJson {
    private static final int VERSION = 3;
    private static final String BASE = "baseManifestList";
    private static final String DELTA = "deltaManifestList";
    private static final String CHANGELOG = "changelogManifestList";

    private SnapshotJson() {}

    public static Json encode(Snapshot snapshot) {
        Json json = new Json()
                .put("version", VERSION)
                .put("uuid", snapshot.uuid())
                .put("id", snapshot.id())
                .put("schemaId", snapshot.schemaId());
        putList(json, BASE, snapshot.baseManifestList());
        putList(json, DELTA, snapshot.deltaManifestList());
        putList(json, CHANGELOG, snapshot.changelogManifestList());
        return json.put("indexManifest", snapshot.indexManifest())
                .put("commitUser", snapshot.commitUser())
                .put("commitIdentifier", snapshot.commitIdentifier())
                .put("commitKind", snapshot.commitKind().name())
                .put("timeMillis", snapshot.timeMillis())
                .put("totalRecordCount", snapshot.totalRecordCount())
                .put("deltaRecordCount", snapshot.deltaRecordCount())
                .put("changelogRecordCount", snapshot.changelogRecordCount())
                .put("watermark", snapshot.watermark())
                .put("statistics", snapshot.statistics())
                .put("properties", snapshot.properties().isEmpty() ? null : Json.of(snapshot.properties()))
                .put("nextRowId", snapshot.nextRowId())
                .put("operation", snapshot.operation());
    }

    public static Snapshot decode(Location file, Json json) {
        long version = json.find("version", Long.class).orElse(1L);
        if (version > VERSION) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The snapshot " + file + " has version " + version + ", and Skiff reads up to version " + VERSION);
        }
        return new Snapshot(
                json.get("id", Long.class),
                json.find("uuid", String.class).orElse(null),
                json.get("schemaId", Long.class),
                list(json, BASE),
                list(json, DELTA),
                json.find(CHANGELOG, String.class).isPresent() ? list(json, CHANGELOG) : null,
                json.find("indexManifest", String.class).orElse(null),
                json.get("commitUser", String.class),
                json.get("commitIdentifier", Long.class),
                CommitKind.valueOf(json.get("commitKind", String.class)),
                json.get("timeMillis", Long.class),
                json.find("totalRecordCount", Long.class).orElse(0L),
                json.find("deltaRecordCount", Long.class).orElse(0L),
                json.find("changelogRecordCount", Long.class).orElse(null),
                json.find("watermark", Long.class).orElse(null),
                json.find("statistics", String.class).orElse(null),
                json.strings("properties"),
                json.find("nextRowId", Long.class).orElse(null),
                json.find("operation", String.class).orElse(null));
    }

    private static void putList(Json json, String key, @Nullable ManifestList list) {
        if (list != null) {
            json.put(key, list.fileName()).put(key + "Size", list.fileSize());
        }
    }

    private static ManifestList list(Json json, String key) {
        Optional<Long> size = json.find(key + "Size", Long.class);
        return new ManifestList(json.get(key, String.class), size.orElse(null));
    }
}
