package dev.skiff.sql.transfer.convert;

import dev.skiff.sql.transfer.BadRow;
import dev.skiff.sql.transfer.BadRows;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The records of a text file, converted to a table's columns. A value that does not fit is named with its line. */
public final class TextConversion<B> implements BatchReader {
    private record Parsed(TextRows rows, Batch batch, List<BadRow> faults) {}

    private final BiFunction<B, BadRows, TextRows> parser;
    private final TextRows.Review review;
    private final Destination destination;
    private final BadRows badRows;
    private final ParseAhead<B, Parsed> batches;
    private boolean ended;

    /**
     * @param parser gives the sound records of a block, on any thread
     * @param badRows gets the others in the order of the file, on the thread that reads
     */
    public TextConversion(
            ParseAhead.Source<B> blocks,
            BiFunction<B, BadRows, TextRows> parser,
            TextRows.Review review,
            Destination destination,
            BadRows badRows,
            TaskContext context) {
        this.parser = parser;
        this.review = review;
        this.destination = destination;
        this.badRows = badRows;
        batches = new ParseAhead<>(blocks, this::parse, context);
    }

    @Override
    public @Nullable Batch next() {
        for (Parsed parsed = batches.next(); parsed != null; parsed = batches.next()) {
            parsed.faults().forEach(badRows::add);
            if (parsed.batch().size() > 0) {
                review.add(parsed.rows());
                return parsed.batch();
            }
        }
        if (!ended) {
            ended = true;
            review.end();
        }
        return null;
    }

    @Override
    public void close() {
        batches.close();
    }

    private Parsed parse(B block) {
        List<BadRow> faults = new ArrayList<>();
        BadRows found = badRows == BadRows.REFUSE ? badRows : faults::add;
        TextRows rows = parser.apply(block, found);
        Batch batch = destination.convert(rows, found).batch();
        faults.sort(Comparator.comparingLong(BadRow::line));
        return new Parsed(rows, batch, faults);
    }
}
