package dev.skiff.sql.transfer.scan;

import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The columns at the start of some text files, and whether all that has been read since agrees with them. */
abstract sealed class TypeSample permits CsvTypeSample, JsonTypeSample {
    /** For less, the pass that a sample saves is too short to be worth the chance of starting over. */
    private static final long FEWEST_BYTES = 8 << 20;

    private final List<UserFile> files;
    private final Set<UserFile> checked = ConcurrentHashMap.newKeySet();
    private volatile boolean wrong;
    private double rowsPerByte;

    TypeSample(List<UserFile> files) {
        this.files = files;
    }

    static boolean paysFor(List<UserFile> files) {
        return files.stream().mapToLong(UserFile::size).sum() >= FEWEST_BYTES;
    }

    /** For the constructor, once it has read so much of the first file. */
    final void noteStart(long rows, long bytes, TaskContext context) {
        context.tally().planFileBytes(Math.min(bytes, files.get(0).size()));
        rowsPerByte = (double) rows / Math.max(1, bytes);
    }

    /** For each file. */
    final List<Long> estimatedRows() {
        return files.stream().map(file -> Math.round(rowsPerByte * file.size())).toList();
    }

    /** Goes through the file for its types alone. It may stop once they are {@link #isWrong wrong}. */
    abstract void check(UserFile file, TaskContext context);

    /** Gives the warnings that a survey of the files would have given. */
    abstract void warn(TaskContext context);

    /** Goes through the files that no reader has come to the end of. */
    final boolean holds(TaskContext context) {
        for (UserFile file : files) {
            if (!wrong && !checked.contains(file)) {
                context.tally().planFileBytes(file.size());
                check(file, context);
                noteEnd(file);
            }
        }
        return !wrong;
    }

    final void confirm(TaskContext context) {
        holds(context);
        requireRight();
        warn(context);
    }

    final void noteWrong() {
        wrong = true;
    }

    final boolean isWrong() {
        return wrong;
    }

    final void noteEnd(UserFile file) {
        checked.add(file);
    }

    final void requireRight() {
        if (wrong) {
            throw new SkiffException(
                    ErrorCode.INTERNAL, "The start of " + files.get(0) + " does not show all its types");
        }
    }
}
