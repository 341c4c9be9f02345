package dev.skiff.sql.transfer.scan;

import dev.skiff.sql.transfer.BadRows;
import dev.skiff.sql.transfer.FileContent;
import dev.skiff.sql.transfer.FileKind;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.FileSearch;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the columns of files, and makes tables of them. */
public final class FileTables {
    private FileTables() {}

    /** Each place names a file, or is a glob. */
    public static Relation of(
            FileIo io, List<String> places, FileOptions options, @Nullable GuessedTypes guesses, TaskContext context) {
        List<UserFile> files = context.map(places, place -> FileSearch.find(io, place)).stream()
                .flatMap(List::stream)
                .toList();
        options.checkApplyTo(files);
        // The scan will announce its own bytes, but progress should not seem complete before it begins.
        long bytes = files.stream().mapToLong(UserFile::size).sum();
        context.tally().planFileBytes(bytes);
        Survey survey = survey(FileKind.of(files.get(0), options), files, options, BadRows.REFUSE, guesses, context);
        context.tally().planFileBytes(-bytes);
        if (survey.columns().size() == 0) {
            throw FileContent.malformed(files.get(0), 1, ": no object has a key, so there are no columns");
        }
        return new FilesRelation(
                options.use() + "(" + places.get(0) + (places.size() > 1 ? ", ...)" : ")"),
                survey,
                PathColumns.of(files, survey.columns(), options));
    }

    /** The columns of files of one kind, matched by name. Bad rows are left to whoever loads them. */
    public static RowType columns(FileKind kind, List<UserFile> files, FileOptions options, TaskContext context) {
        return survey(kind, files, options, row -> {}, null, context).columns();
    }

    /** A pipe would be empty the second time. */
    private static void requireRepeatable(UserFile file) {
        if (!file.location().isRemote()
                && !Files.isRegularFile(Path.of(file.location().path()))) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    file + " is not an ordinary file, and has to be read twice, first for its types; save it as one");
        }
    }

    private static Survey survey(
            FileKind kind,
            List<UserFile> files,
            FileOptions options,
            BadRows badRows,
            @Nullable GuessedTypes guesses,
            TaskContext context) {
        files.forEach(FileTables::requireRepeatable);
        return switch (kind) {
            case CSV -> CsvSurvey.of(files, options, badRows, guesses, context);
            case JSON_LINES ->
                guesses == null
                        ? JsonSurvey.of(files, options, badRows, context)
                        : JsonSurvey.guess(files, options, guesses, context);
            case PARQUET -> ParquetSurvey.of(files, options, context);
            case ARROW_FILE, ARROW_STREAM -> throw new IllegalArgumentException("Arrow files are only loaded");
        };
    }
}
