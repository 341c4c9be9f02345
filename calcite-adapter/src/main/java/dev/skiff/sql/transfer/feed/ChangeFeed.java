package dev.skiff.sql.transfer.feed;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.skiff.sql.transfer.BadRow;
import dev.skiff.sql.transfer.BadRows;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.Destination;
import dev.skiff.sql.transfer.convert.FolderValues;
import dev.skiff.sql.transfer.convert.ParseAhead;
import dev.skiff.sql.transfer.json.JsonBlock;
import dev.skiff.sql.transfer.json.JsonBlocks;
import dev.skiff.sql.transfer.json.JsonRecords;
import dev.skiff.storage.schema.RowKind;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.BufferedKinds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the files of a feed as changes to a table. Each batch has the table's columns, and then each row's kind. */
public final class ChangeFeed {
    /** The kind of a row that only says that the source was emptied here. */
    public static final int TRUNCATE = -1;

    private final FeedDialect dialect;
    private final SourceTables sources;
    private final ChangeRows rows;
    private final Destination destination;
    private final TaskContext context;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    private record Parsed(Batch changes, List<BadRow> faults, long newestEvent) {}

    /** The destination has the columns of the table that the feed fills. */
    public ChangeFeed(FeedOptions options, TableSchema table, Destination destination, TaskContext context) {
        this.destination = destination;
        this.context = context;
        dialect = options.dialect(this::warnOnce);
        sources = new SourceTables(options.sourceTables());
        rows = new ChangeRows(dialect, table, destination.table(), this::warnOnce);
    }

    /**
     * The changes after so many lines, in order. A message is taken whole or not at all.
     *
     * @param times is told when the newest event of each batch was sent
     */
    public BatchReader open(UserFile file, long linesDone, BadRows badRows, LongConsumer times) {
        ParseAhead<JsonBlock, Parsed> blocks = new ParseAhead<>(
                new JsonBlocks(file, destination.options(), destination.table().size(), context),
                block -> new Block(file, linesDone).parse(block),
                context);
        return new BatchReader() {
            @Override
            public @Nullable Batch next() {
                Parsed parsed = blocks.next();
                if (parsed == null) {
                    return null;
                }
                parsed.faults().forEach(badRows::add);
                times.accept(parsed.newestEvent());
                return parsed.changes();
            }

            @Override
            public void close() {
                blocks.close();
            }
        };
    }

    /** The rows of a batch, without the old images that only go to the changelog. */
    public static int countChanges(Batch changes) {
        return (int) Arrays.stream(BufferedKinds.of(changes), 0, changes.size())
                .filter(kind -> kind != RowKind.UPDATE_BEFORE.code() && kind != TRUNCATE)
                .count();
    }

    /** Call it when all files have been read. */
    public void warnIfNoSourceMatched() {
        sources.unmatched().ifPresent(names -> context.warn("These files have no change of the SOURCE_TABLE " + names));
    }

    private synchronized void warnOnce(String warning) {
        if (warned.add(warning)) {
            context.warn(warning);
        }
    }

    /** The messages of one block, which one thread reads. */
    private final class Block {
        private final UserFile file;
        private final long linesDone;
        private final JsonRecords records;
        private final IntStream.Builder kinds = IntStream.builder();

        /** For each record, the number of its message. */
        private final IntStream.Builder messages = IntStream.builder();

        private final BitSet spoiled = new BitSet();
        private final List<BadRow> faults = new ArrayList<>();
        private int message;
        private long newestEvent;

        Block(UserFile file, long linesDone) {
            this.file = file;
            this.linesDone = linesDone;
            records = new JsonRecords(
                    file, destination, FolderValues.forColumns(file, destination.table(), destination.options()));
        }

        Parsed parse(JsonBlock block) {
            block.forEachValue(this::add, faults::add);
            int[] messageOf = messages.build().toArray();
            List<BadRow> unconverted = new ArrayList<>();
            Destination.Converted converted = destination.convert(records.build(), unconverted::add);
            int[] kept = converted.rows();
            for (int record = 0, next = 0, fault = 0; record < messageOf.length; record++) {
                if (next < kept.length && kept[next] == record) {
                    next++;
                    continue;
                }
                if (!spoiled.get(messageOf[record])) {
                    spoiled.set(messageOf[record]);
                    faults.add(unconverted.get(fault));
                }
                fault++;
            }
            faults.removeIf(fault -> fault.line() <= linesDone);
            faults.sort(Comparator.comparingLong(BadRow::line));
            Vector keptKinds = BufferedKinds.vector(kinds.build().toArray()).gather(kept, kept.length);
            Batch changes =
                    BufferedKinds.attach(converted.batch(), keptKinds).where(row -> !spoiled.get(messageOf[kept[row]]));
            return new Parsed(changes, faults, newestEvent);
        }

        private void add(JsonParser json, long line, Supplier<String> text) throws IOException {
            JsonNode tree = Messages.read(json);
            if (line <= linesDone || tree.isNull()) {
                return;
            }
            message++;
            try {
                for (Event event : dialect.events(tree)) {
                    if (sources.takes(event, () -> file + ", line " + line)) {
                        newestEvent = Math.max(newestEvent, dialect.timeOf(tree));
                        for (ChangeRows.Row row : rows.of(event)) {
                            add(row, line, text);
                        }
                    }
                }
            } catch (BadEvent e) {
                spoiled.set(message);
                faults.add(e.at(file, line, text.get()));
            } catch (JsonBlock.Refusal e) {
                spoiled.set(message);
                throw e;
            }
        }

        private void add(ChangeRows.Row row, long line, Supplier<String> text) throws IOException {
            try (JsonParser values = row.values().traverse()) {
                values.nextToken();
                records.add(values, line, text);
            }
            kinds.add(row.kind());
            messages.add(message);
        }
    }
}
