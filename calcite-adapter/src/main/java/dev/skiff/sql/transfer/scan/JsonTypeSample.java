package dev.skiff.sql.transfer.scan;

import dev.skiff.sql.transfer.BadRows;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.json.JsonColumns;
import dev.skiff.sql.transfer.json.JsonRecords;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.util.List;

/** The keys and types of the first objects of some JSON files. */
final class JsonTypeSample extends TypeSample {
    /** About five megabytes. */
    private static final int BLOCKS = 12;

    private final FileOptions options;
    private final JsonColumns seen;
    private final RowType columns;

    JsonTypeSample(List<UserFile> files, FileOptions options, TaskContext context) {
        super(files);
        this.options = options;
        seen = JsonColumns.ofStart(files.get(0), BLOCKS, options, BadRows.REFUSE, context);
        noteStart(seen.rowCount(), seen.byteCount(), context);
        columns = seen.rowType(warning -> {});
    }

    RowType columns() {
        return columns;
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
                noteEnd(file);
            }
        };
    }

    @Override
    void check(UserFile file, TaskContext context) {
        take(JsonColumns.of(file, options, BadRows.REFUSE, context), file);
    }

    @Override
    void warn(TaskContext context) {
        seen.rowType(context::warn);
    }

    private synchronized void take(JsonColumns found, UserFile file) {
        seen.add(found, file);
        if (!seen.rowType(warning -> {}).equals(columns)) {
            noteWrong();
        }
    }
}
