package dev.skiff.sql.transfer.load;

import dev.skiff.sql.transfer.BadRows;
import dev.skiff.sql.transfer.FileImport;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.ColumnMatch;
import dev.skiff.sql.transfer.convert.Destination;
import dev.skiff.sql.transfer.csv.CsvSniffer;
import dev.skiff.sql.transfer.feed.ChangeFeed;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Opens the part of a file that is new. Several files may be open at once, each on its own thread. */
@FunctionalInterface
public interface FileRows {
    /** @param eventTimes is told when a feed's events were sent */
    BatchReader open(Offer.Fresh offer, BadRows badRows, LongConsumer eventTimes);

    /**
     * The rows of ordinary files. One that has grown is read from its start, where its header is. Its bad rows come before the
     * batch that they were left out of, so the count of sound ones to pass over is right by the time that it matters.
     */
    static FileRows of(FileImport files, Destination destination) {
        return (offer, badRows, eventTimes) -> {
            if (destination.options().byPosition()) {
                checkHeaderOrder(offer.file(), destination);
            }
            if (offer.linesDone() == 0) {
                return files.open(offer.file(), destination, badRows);
            }
            AtomicLong left = new AtomicLong(offer.recordsDone());
            BatchReader all = files.open(offer.file(), destination, bad -> {
                if (bad.line() <= offer.linesDone()) {
                    left.decrementAndGet();
                } else {
                    badRows.add(bad);
                }
            });
            return new BatchReader() {
                @Override
                public @Nullable Batch next() {
                    Batch batch = all.next();
                    if (batch == null) {
                        return null;
                    }
                    int done = (int) Math.max(0, Math.min(left.get(), batch.size()));
                    left.addAndGet(-done);
                    return batch.slice(done, batch.size() - done);
                }

                @Override
                public void close() {
                    all.close();
                }
            };
        };
    }

    /** Refuses a header that is to be passed over, and shows that the values would land in each other's columns. */
    private static void checkHeaderOrder(UserFile file, Destination destination) {
        List<String> names = new ArrayList<>();
        FileLoader.succeeds(() -> names.addAll(
                new CsvSniffer(file, destination.options()).shape(bad -> {}).names()));
        List<Integer> columns = names.stream()
                .map(name -> ColumnMatch.find(destination.table(), name))
                .toList();
        if (!columns.contains(-1) && !columns.equals(columns.stream().sorted().toList())) {
            throw new SkiffException(
                    ErrorCode.MALFORMED_INPUT,
                    file + " has the header " + names + ", and SKIP_HEADER would load it by position into "
                            + destination.table().names()
                            + "; write HEADER = TRUE to go by name, or SKIP_LINES = 1 to go"
                            + " by position");
        }
    }

    static FileRows of(ChangeFeed feed) {
        return (offer, badRows, eventTimes) -> feed.open(offer.file(), offer.linesDone(), badRows, eventTimes);
    }
}
