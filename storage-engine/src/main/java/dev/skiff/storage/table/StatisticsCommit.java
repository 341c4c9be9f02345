package dev.skiff.storage.table;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.maintain.Commits;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.PaimonText;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableStatistics;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Timestamps;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Stores what ANALYZE TABLE found, in a snapshot that changes no file, and so is safe beside any other writer. */
public final class StatisticsCommit {
    private static final int LAST_YEAR = 9999;

    private StatisticsCommit() {}

    /** Rows that others have committed since the state was read only make the numbers stale; a new schema is a CONFLICT. */
    public static void run(
            TableState read, long rows, Map<String, TableStatistics.Column> columns, TaskContext context) {
        Snapshot snapshot = Objects.requireNonNull(read.snapshot());
        TableStatistics statistics =
                new TableStatistics(snapshot.id(), read.schema().id(), rows, size(read, rows, context), columns);
        Commits.run(read.store(), context, latest -> {
            if (!latest.schema().equals(read.schema())) {
                throw Conflicts.conflict(latest, "it was altered or replaced");
            }
            return Commit.of(statistics);
        });
    }

    /** The text of a least or greatest value; null for one that Paimon could not parse, and so would fail each query on. */
    public static @Nullable String bound(@Nullable Object value, DataType type) {
        if (value == null || !type.kind().isTimestamp()) {
            return value == null ? null : PaimonText.internal(value);
        }
        LocalDateTime time = LocalDateTime.ofInstant(Timestamps.asInstant(value), ZoneOffset.UTC);
        return time.getYear() < 1 || time.getYear() > LAST_YEAR ? null : PaimonText.of(time, type);
    }

    /** As Spark has it: the files' size, less the share of the records that a merge leaves out. */
    private static long size(TableState state, long rows, TaskContext context) {
        List<ManifestEntry> files = state.liveFiles(context);
        long bytes = files.stream().mapToLong(entry -> entry.file().fileSize()).sum();
        return Math.round((double) bytes * rows / Math.max(1, Section.storedRows(files)));
    }
}
