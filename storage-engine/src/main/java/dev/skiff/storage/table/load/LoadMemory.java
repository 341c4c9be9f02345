package dev.skiff.storage.table.load;

import dev.skiff.storage.commit.LedgerSearch;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.snapshot.Ledger;
import dev.skiff.storage.snapshot.LedgerStore;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.source.ComputedRelation;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.table.load.RowLog.Segment;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.Bookkeeping;
import dev.skiff.storage.transaction.TableTransaction;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table's entry in its {@link Ledger}: one log of the files that were loaded, and one of the rejected rows. */
public final class LoadMemory {
    private static final String ENTRY = "loaded files";
    private static final long VERSION = 1;
    private static final long KEPT_REJECTED_ROWS = 1_000_000;

    private final RowLog files;
    private final RowLog rejected;

    public LoadMemory(TableHandle store, Ledger ledger) {
        LedgerStore folder = new LedgerStore(store);
        Json entry = ledger.find(ENTRY)
                .map(found -> Json.parse(found.text().getBytes(StandardCharsets.UTF_8)))
                .orElseGet(() -> text(List.of(), List.of()));
        if (entry.get("version", Long.class) > VERSION) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The record of the files loaded into " + store.name() + " is of a later Skiff");
        }
        files = new RowLog(store.io(), LoadedFile.COLUMNS, segments(entry, "files", folder));
        rejected = new RowLog(store.io(), RejectedRow.COLUMNS, segments(entry, "rejected", folder));
    }

    /** The system table {@code $loads}. */
    public static Relation loads(String name, TableState state) {
        List<Integer> shown = IntStream.rangeClosed(0, LoadedFile.COLUMNS.indexOf("after_snapshot"))
                .boxed()
                .toList();
        return new ComputedRelation(
                name,
                LoadedFile.COLUMNS.project(shown),
                1000,
                context ->
                        ComputedRelation.narrow(committed(state, context).files.read(context), List.of(), shown));
    }

    /** The system table {@code $load_errors}. */
    public static Relation errors(String name, TableState state) {
        return new ComputedRelation(
                name,
                RejectedRow.COLUMNS,
                1000,
                context -> committed(state, context).rejected.read(context));
    }

    public boolean hasSameFiles(LoadMemory other) {
        return files.segments().equals(other.files.segments());
    }

    /** In the order of the loads. */
    public void forEach(Consumer<LoadedFile> action, TaskContext context) {
        try (BatchReader rows = files.read(context)) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                batch.rows().forEach(row -> action.accept(LoadedFile.of(row)));
            }
        }
    }

    /** Has the open statement commit these loads too, with a rejected row for each of their errors. */
    public void add(
            List<LoadedFile> loads, BatchReader rejectedRows, TableTransaction transaction, TaskContext context) {
        Bookkeeping books = transaction.bookkeeping();
        Batch rows = Batch.ofRows(
                LoadedFile.COLUMNS.types(),
                loads.stream()
                        .map(load -> load.row(transaction.baseSnapshotId()))
                        .toList());
        long errors = loads.stream().mapToLong(LoadedFile::errorsSeen).sum();
        List<Segment> ofFiles = files.append(BatchReader.of(List.of(rows)), rows.size(), books, context)
                .segments();
        List<Segment> ofRejected = rejected.append(rejectedRows, errors, books, context)
                .keeping(KEPT_REJECTED_ROWS)
                .segments();
        List<String> names = Stream.concat(ofFiles.stream(), ofRejected.stream())
                .map(segment -> segment.file().name())
                .toList();
        String text = new String(text(ofFiles, ofRejected).toBytes(), StandardCharsets.UTF_8);
        books.put(ENTRY, new Ledger.Entry(text, names), context);
    }

    private static LoadMemory committed(TableState state, TaskContext context) {
        return new LoadMemory(state.store(), LedgerSearch.at(state, context));
    }

    private static Json text(List<Segment> files, List<Segment> rejected) {
        return new Json().put("version", VERSION).put("files", toJson(files)).put("rejected", toJson(rejected));
    }

    private static List<Json> toJson(List<Segment> segments) {
        return segments.stream()
                .map(segment -> new Json()
                        .put("name", segment.file().name())
                        .put("size", segment.size())
                        .put("rows", segment.rows()))
                .toList();
    }

    private static List<Segment> segments(Json entry, String key, LedgerStore folder) {
        return entry.list(key, Json.class).stream()
                .map(segment -> new Segment(
                        folder.location(segment.get("name", String.class)),
                        segment.get("size", Long.class),
                        segment.get("rows", Long.class)))
                .toList();
    }
}
