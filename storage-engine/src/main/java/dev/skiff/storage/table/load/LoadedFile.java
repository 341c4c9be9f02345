package dev.skiff.storage.table.load;

import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one load made of one file.
 *
 * @param records the records in the file, sound or not, also those that earlier loads read before it grew
 * @param newestEvent when the newest event in a feed's file was sent, in milliseconds since 1970; otherwise 0
 */
public record LoadedFile(
        String path,
        long size,
        long modifiedMillis,
        long checksum,
        Status status,
        long rowsLoaded,
        long rowsParsed,
        long errorsSeen,
        @Nullable String firstError,
        long records,
        long newestEvent,
        long loadedMillis) {
    /** As they are stored. The system table shows those up to {@code after_snapshot}. */
    static final RowType COLUMNS = RowType.of(
            new Field(0, "file_path", StringType.STRING, true),
            new Field(1, "status", StringType.STRING, true),
            new Field(2, "rows_loaded", SimpleType.BIGINT, true),
            new Field(3, "rows_parsed", SimpleType.BIGINT, true),
            new Field(4, "errors_seen", SimpleType.BIGINT, true),
            new Field(5, "first_error", StringType.STRING, true),
            new Field(6, "file_size", SimpleType.BIGINT, true),
            new Field(7, "modified_at", new TimestampType(3, true), true),
            new Field(8, "loaded_at", new TimestampType(3, true), true),
            new Field(9, "after_snapshot", SimpleType.BIGINT, true),
            new Field(10, "checksum", SimpleType.BIGINT, true),
            new Field(11, "records", SimpleType.BIGINT, true),
            new Field(12, "newest_event", SimpleType.BIGINT, true));

    /** Paimon's words. */
    public enum Status {
        LOADED,
        PARTIALLY_LOADED,
        LOAD_FAILED,
        SKIPPED
    }

    /** Whether the table has the file's rows. */
    public boolean hasLanded() {
        return status != Status.LOAD_FAILED;
    }

    public boolean isOf(@Nullable FileStatus file) {
        return file != null && size == file.size() && modifiedMillis == file.modifiedMillis();
    }

    /** The same content, with the time that the file now has. */
    public LoadedFile seenAgain(FileStatus file) {
        return new LoadedFile(
                path,
                size,
                file.modifiedMillis(),
                checksum,
                Status.SKIPPED,
                0,
                0,
                0,
                null,
                records,
                newestEvent,
                System.currentTimeMillis());
    }

    static LoadedFile of(List<@Nullable Object> row) {
        return new LoadedFile(
                String.valueOf(row.get(0)),
                number(row, 6),
                number(row, 7),
                number(row, 10),
                Status.valueOf(String.valueOf(row.get(1))),
                number(row, 2),
                number(row, 3),
                number(row, 4),
                (String) row.get(5),
                number(row, 11),
                number(row, 12),
                number(row, 8));
    }

    /** @param afterSnapshot the last snapshot that the load saw, to which a rollback undoes it */
    List<@Nullable Object> row(long afterSnapshot) {
        return Arrays.asList(
                path,
                status.name(),
                rowsLoaded,
                rowsParsed,
                errorsSeen,
                firstError,
                size,
                Instant.ofEpochMilli(modifiedMillis),
                Instant.ofEpochMilli(loadedMillis),
                afterSnapshot,
                checksum,
                records,
                newestEvent);
    }

    private static long number(List<@Nullable Object> row, int column) {
        return row.get(column) instanceof Instant time
                ? time.toEpochMilli()
                : (Long) Objects.requireNonNull(row.get(column));
    }
}
