package dev.skiff.storage.scan;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the state that a statement's hints ask for: by snapshot, tag, time or watermark. */
public final class TimeTravel {
    public static final String SNAPSHOT_ID = "scan.snapshot-id";
    public static final String TIMESTAMP = "scan.timestamp";
    public static final String TIMESTAMP_MILLIS = "scan.timestamp-millis";
    public static final String INCREMENTAL = "incremental-between";
    public static final String INCREMENTAL_TIMES = "incremental-between-timestamp";
    public static final String TO_AUTO_TAG = "incremental-to-auto-tag";
    private static final String TAG_NAME = "scan.tag-name";
    private static final String VERSION = "scan.version";
    private static final String WATERMARK = "scan.watermark";
    private static final List<String> POSITIONS = List.of(
            SNAPSHOT_ID,
            TAG_NAME,
            VERSION,
            TIMESTAMP,
            TIMESTAMP_MILLIS,
            WATERMARK,
            INCREMENTAL,
            INCREMENTAL_TIMES,
            TO_AUTO_TAG);
    private static final List<String> UNSUPPORTED =
            List.of("scan.creation-time-millis", "scan.file-creation-time-millis");

    /** The values of the option {@code scan.mode}. */
    public enum Mode {
        DEFAULT,
        LATEST_FULL,
        FULL,
        LATEST,
        COMPACTED_FULL,
        FROM_TIMESTAMP,
        FROM_SNAPSHOT,
        FROM_SNAPSHOT_FULL,
        INCREMENTAL
    }

    private TimeTravel() {}

    /** The given state, unless its schema's options name another; that one comes with the columns that it had. */
    public static TableState resolve(TableState current) {
        TableHandle store = current.store();
        TableSchema schema = current.schema();
        return target(store, schema.options())
                .map(snapshot -> new TableState(store, schemaOf(snapshot, store, schema), snapshot))
                .orElse(current);
    }

    /** The one option, if any, that names a place in the table's history. It must agree with {@code scan.mode}. */
    public static Optional<String> positionOption(TableOptions options) {
        for (String key : UNSUPPORTED) {
            if (options.has(key)) {
                throw new SkiffException(ErrorCode.UNSUPPORTED, "Skiff does not support the option '" + key + "'");
            }
        }
        List<String> given = POSITIONS.stream().filter(options::has).toList();
        if (given.size() > 1) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The options '" + given.get(0) + "' and '" + given.get(1) + "' cannot be used together");
        }
        List<String> needed = switch (mode(options)) {
            case FROM_TIMESTAMP -> List.of(TIMESTAMP_MILLIS, TIMESTAMP);
            case FROM_SNAPSHOT -> List.of(SNAPSHOT_ID, TAG_NAME, VERSION, WATERMARK);
            case FROM_SNAPSHOT_FULL -> List.of(SNAPSHOT_ID);
            case INCREMENTAL -> List.of(INCREMENTAL, INCREMENTAL_TIMES, TO_AUTO_TAG);
            default -> List.of();
        };
        if (!needed.isEmpty() && given.stream().noneMatch(needed::contains)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "'scan.mode' = '" + options.string("scan.mode", "") + "' needs the option '" + needed.get(0) + "'");
        }
        return given.stream().findFirst();
    }

    public static Mode mode(TableOptions options) {
        return options.choice("scan.mode", Mode.DEFAULT);
    }

    /** The time of {@code scan.timestamp-millis} or {@code scan.timestamp}. */
    public static long timeMillis(TableOptions options) {
        return options.longInteger(TIMESTAMP_MILLIS)
                .orElseGet(() -> parseTime(options, TIMESTAMP, options.string(TIMESTAMP, "")));
    }

    /** Milliseconds since 1970, or a date and time of day in the JVM's zone, as Paimon takes it. */
    static long parseTime(TableOptions options, String key, String text) {
        try {
            if (isNumber(text.strip())) {
                return Long.parseLong(text.strip());
            }
            return TimeText.dateTime(text)
                    .atZone(ZoneId.systemDefault())
                    .toInstant()
                    .toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            throw options.invalid(key, "given in times such as 2025-01-31 12:00:00");
        }
    }

    static boolean isNumber(String text) {
        return text.matches("\\d{1,18}");
    }

    /** The newest snapshot that a compaction made. */
    public static Optional<Snapshot> lastCompaction(SnapshotStore snapshots) {
        Optional<Snapshot> snapshot = snapshots.latest();
        while (snapshot.isPresent() && snapshot.get().commitKind() != CommitKind.COMPACT) {
            snapshot = snapshots.find(snapshot.get().id() - 1);
        }
        return snapshot;
    }

    private static Optional<Snapshot> target(TableHandle store, TableOptions options) {
        String key = positionOption(options).orElse("");
        SnapshotStore snapshots = store.snapshots();
        return switch (key) {
            case SNAPSHOT_ID -> Optional.of(snapshots.byId(options.longInteger(key, 0)));
            case TAG_NAME ->
                Optional.of(store.tags().byName(options.string(key, "")).snapshot());
            case VERSION -> Optional.of(version(store, options.string(key, "")));
            case TIMESTAMP, TIMESTAMP_MILLIS -> Optional.of(atTime(snapshots, timeMillis(options)));
            case WATERMARK -> Optional.of(atWatermark(snapshots, options.longInteger(key, 0)));
            default ->
                key.isEmpty() && mode(options) == Mode.COMPACTED_FULL ? lastCompaction(snapshots) : Optional.empty();
        };
    }

    private static Snapshot version(TableHandle store, String version) {
        return store.tags().find(version).map(Tag::snapshot).orElseGet(() -> {
            String watermark = version.replaceFirst("^watermark-", "");
            if (!isNumber(watermark)) {
                return store.tags().byName(version).snapshot();
            }
            return watermark.equals(version)
                    ? store.snapshots().byId(Long.parseLong(version))
                    : atWatermark(store.snapshots(), Long.parseLong(watermark));
        });
    }

    private static Snapshot atTime(SnapshotStore snapshots, long timeMillis) {
        return snapshots
                .atOrBefore(timeMillis)
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.UNKNOWN_OBJECT,
                        "There is no snapshot at or before " + Instant.ofEpochMilli(timeMillis)
                                + snapshots
                                        .earliest()
                                        .map(first ->
                                                "; the earliest is from " + Instant.ofEpochMilli(first.timeMillis()))
                                        .orElse("")));
    }

    /** The first snapshot that has reached the watermark. */
    private static Snapshot atWatermark(SnapshotStore snapshots, long watermark) {
        Optional<Snapshot> before =
                snapshots.lastMatching(snapshot -> snapshot.watermark() == null || snapshot.watermark() < watermark);
        return (before.isPresent() ? snapshots.find(before.get().id() + 1) : snapshots.earliest())
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.UNKNOWN_OBJECT, "No snapshot has reached the watermark " + watermark));
    }

    /** The snapshot's schema, with the hints that the statement laid over the current one. */
    private static TableSchema schemaOf(Snapshot snapshot, TableHandle store, TableSchema hinted) {
        if (snapshot.schemaId() == hinted.id()) {
            return hinted;
        }
        Map<String, String> hints =
                hinted.options().overridesOf(store.schemas().byId(hinted.id()).options());
        return store.schemas().byId(snapshot.schemaId()).withOptions(hints);
    }
}
