package dev.skiff.sql.transfer.scan;

import dev.skiff.sql.transfer.BadRows;
import dev.skiff.sql.transfer.FileOption;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.Destination;
import dev.skiff.sql.transfer.convert.FolderValues;
import dev.skiff.sql.transfer.json.JsonColumns;
import dev.skiff.sql.transfer.json.JsonRecords;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Goes through JSON files once to find their keys and types, since either may first show in the last object. */
final class JsonSurvey {
    /** Each file has a guess of its own until its group is done. */
    private static final int FILES_PER_THREAD = 8;

    private JsonSurvey() {}

    static Survey of(List<UserFile> files, FileOptions options, BadRows badRows, TaskContext context) {
        files.forEach(file -> context.tally().planFileBytes(file.size()));
        JsonColumns all = new JsonColumns(options);
        List<Long> rowCounts = new ArrayList<>();
        int groupSize = FILES_PER_THREAD * context.threads();
        for (int start = 0; start < files.size(); start += groupSize) {
            List<UserFile> group = files.subList(start, Math.min(files.size(), start + groupSize));
            long bytes = group.stream().mapToLong(UserFile::size).sum();
            List<JsonColumns> guesses = context.map(
                    group, file -> JsonColumns.of(file, options, badRows, Survey.share(context, file.size(), bytes)));
            for (int i = 0; i < group.size(); i++) {
                all.add(guesses.get(i), group.get(i));
                rowCounts.add(guesses.get(i).rowCount());
            }
        }
        return survey(files, options, all.rowType(context::warn), rowCounts, null, context);
    }

    /** Large files get the columns of the first one's start, which their readers then check. */
    static Survey guess(List<UserFile> files, FileOptions options, GuessedTypes guesses, TaskContext context) {
        JsonTypeSample sample = TypeSample.paysFor(files) ? new JsonTypeSample(files, options, context) : null;
        if (sample == null || sample.columns().size() == 0) {
            return of(files, options, BadRows.REFUSE, context);
        }
        guesses.add(sample);
        return survey(files, options, sample.columns(), sample.estimatedRows(), sample, context);
    }

    /** @param byKey the columns under their exact keys, which may differ only in case, unlike the names in a query */
    private static Survey survey(
            List<UserFile> files,
            FileOptions options,
            RowType byKey,
            List<Long> rowCounts,
            @Nullable JsonTypeSample sample,
            TaskContext context) {
        Destination destination = Destination.of(byKey, options, context);
        List<Survey.Part> parts = new ArrayList<>();
        for (UserFile file : files) {
            parts.add(new Survey.Part(
                    file,
                    rowCounts.get(parts.size()),
                    file.size(),
                    (wanted, predicate, run) -> JsonRecords.read(
                            file,
                            destination.only(wanted),
                            FolderValues.ifAsked(file, byKey, options),
                            BadRows.REFUSE,
                            sample == null ? null : sample.checkOf(file),
                            run)));
        }
        return new Survey(options.use() == FileOption.Use.LOAD ? byKey : named(byKey), parts);
    }

    private static RowType named(RowType byKey) {
        List<String> names = Survey.distinctNames(byKey.names());
        return new RowType(IntStream.range(0, byKey.size())
                .mapToObj(i -> byKey.field(i).withName(names.get(i)))
                .toList());
    }
}
