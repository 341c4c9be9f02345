package dev.skiff.sql.transfer.scan;

import dev.skiff.sql.transfer.BadRows;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.TextRows;
import dev.skiff.sql.transfer.csv.CsvColumns;
import dev.skiff.sql.transfer.csv.CsvReview;
import dev.skiff.sql.transfer.csv.TypeGuess;
import dev.skiff.storage.task.TaskContext;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The types of the first records of some CSV files. */
final class CsvTypeSample extends TypeSample {
    private static final long BYTES = 5 << 20;

    private final CsvColumns seen;
    private final List<TypeGuess.Verdict> verdicts;
    /** What the review of each file has warned of. A file may be read twice. */
    private final Map<UserFile, String> warnings = new ConcurrentHashMap<>();

    CsvTypeSample(CsvColumns seen, TaskContext context) {
        super(seen.files());
        this.seen = seen;
        UserFile first = seen.files().get(0);
        CsvColumns.Count start =
                seen.read(first, TextRows.Review.NONE, BadRows.REFUSE, count -> count.bytes() < BYTES, context);
        noteStart(start.rows(), start.bytes(), context);
        verdicts = seen.verdicts();
    }

    /** For a reader of the file, which it stops at the first batch that has other types. */
    TextRows.Review checkOf(UserFile file, TaskContext context) {
        CsvReview review = reviewOf(file);
        return new TextRows.Review() {
            @Override
            public void add(TextRows rows) {
                review.add(rows);
                seen.add(rows, context);
                compare();
                requireRight();
            }

            @Override
            public void end() {
                review.end();
                noteEnd(file);
            }
        };
    }

    @Override
    void check(UserFile file, TaskContext context) {
        seen.read(file, reviewOf(file), BadRows.REFUSE, count -> compare(), context);
    }

    @Override
    void warn(TaskContext context) {
        seen.files().stream().map(warnings::get).filter(Objects::nonNull).forEach(context::warn);
        seen.rowType(context::warn);
    }

    private CsvReview reviewOf(UserFile file) {
        return seen.reviewOf(file, warning -> warnings.put(file, warning));
    }

    /** Whether the sample still holds. */
    private boolean compare() {
        if (!seen.verdicts().equals(verdicts)) {
            noteWrong();
        }
        return !isWrong();
    }
}
