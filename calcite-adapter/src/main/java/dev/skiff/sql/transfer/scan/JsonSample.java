package dev.skiff.sql.transfer.scan;

import dev.skiff.sql.transfer.BadRows;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.json.JsonColumns;
import dev.skiff.sql.transfer.json.JsonRecords;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The columns at the start of some JSON files, and whether all that has been read since agrees with them. */
final class JsonSample {
    /** For less, the pass that a sample saves is too short to be worth the chance of starting over. */
    static final long FEWEST_BYTES = 8 << 20;

    /** About five megabytes. */
    private static final int BLOCKS = 12;

    private final List<UserFile> files;
    private final FileOptions options;
    private final JsonColumns seen;
    private final RowType columns;
    private final double rowsPerByte;
    private final Set<UserFile> checked = ConcurrentHashMap.newKeySet();
    private volatile boolean wrong;

    JsonSample(List<UserFile> files, FileOptions options, TaskContext context) {
        this.files = files;
        this.options = options;
        seen = JsonColumns.ofStart(files.get(0), BLOCKS, options, BadRows.REFUSE, context);
        context.tally().planFileBytes(Math.min(seen.byteCount(), files.get(0).size()));
        columns = seen.rowType(warning -> {});
        rowsPerByte = (double) seen.rowCount() / Math.max(1, seen.byteCount());
    }

    RowType columns() {
        return columns;
    }

    long estimatedRows(UserFile file) {
        return Math.round(rowsPerByte * file.size());
    }

    /** For a reader of the file, which it stops at the first block that has other types. */
    JsonRecords.TypeCheck checkOf(UserFile file) {
        return new JsonRecords.TypeCheck() {
            @Override
            public void addBlock(JsonColumns found) {
                take(found, file);
                requireRight();
            }

            @Override
            public void end() {
                checked.add(file);
            }
        };
    }

    /** Goes through the files that no reader has come to the end of. */
    boolean holds(TaskContext context) {
        for (UserFile file : files) {
            if (!wrong && !checked.contains(file)) {
                context.tally().planFileBytes(file.size());
                take(JsonColumns.of(file, options, BadRows.REFUSE, context), file);
                checked.add(file);
            }
        }
        return !wrong;
    }

    void confirm(TaskContext context) {
        holds(context);
        requireRight();
        seen.rowType(context::warn);
    }

    private synchronized void take(JsonColumns found, UserFile file) {
        seen.add(found, file);
        wrong = wrong || !seen.rowType(warning -> {}).equals(columns);
    }

    private void requireRight() {
        if (wrong) {
            throw new SkiffException(
                    ErrorCode.INTERNAL, "The start of " + files.get(0) + " does not show all its types");
        }
    }
}
