package dev.skiff.storage.read;

import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.file.FilePart;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.read.lookup.SoughtKeys;
import dev.skiff.storage.read.shard.KeyRanges;
import dev.skiff.storage.read.shard.ShardPlanner;
import dev.skiff.storage.scan.Levels;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Groups small files and cuts large ones, so that splits are of about one size. A split must be small enough to share
 * out the work evenly and to be read ahead whole, and large enough to pay for opening its files and decoding their
 * dictionaries. Sizes count in batches, so tests with tiny batches get tiny splits.
 */
final class SplitPlanner {
    private static final int RAW_BATCHES = 64;
    /** A scan with more raw splits than this for each thread makes them up to twice as large. */
    private static final int RAW_PIECES_PER_THREAD = 6;

    private static final int MERGE_BATCHES = 256;
    private static final int KEYS_PER_SPLIT = 64;

    /** Opening a local file costs about as much as decoding so many batches. */
    private static final int BATCHES_PER_FILE = 2;

    /** Finding a cut in a section reads from a file, so a scan makes only about so many for each thread. */
    private static final int MERGE_PIECES_PER_THREAD = 4;

    /** A usual page. */
    private static final int PAGE_BATCHES = 5;

    private final TableFiles table;
    private final ScanRequest request;
    private final TaskContext context;
    private final List<Share> splits = new ArrayList<>();
    private List<ReadUnit> open = new ArrayList<>();
    private long openCost;

    private SplitPlanner(TableFiles table, ScanRequest request, TaskContext context) {
        this.table = table;
        this.request = request;
        this.context = context;
    }

    /**
     * What one split reads.
     *
     * @param weight its stored rows, or the rows that could be read in the time that its remote files take to open
     */
    record Share(List<ReadUnit> units, long weight) {}

    /** The splits, in the order of the sections. */
    static List<Share> plan(TableFiles table, List<Section> sections, ScanRequest request, TaskContext context) {
        SplitPlanner planner = new SplitPlanner(table, request, context);
        Optional<SoughtKeys> sought = SoughtKeys.of(table, request.predicate(), sections, context);
        if (sought.isPresent()) {
            sections.forEach(section -> planner.addLookups(section, sought.get()));
            planner.endSplit();
            return planner.splits;
        }
        boolean cuts = planner.isWorthCutting();
        long mergedRows = sections.stream()
                .filter(Section::merged)
                .mapToLong(Section::storedRows)
                .sum();
        long mergeTarget = Math.max(
                (long) MERGE_BATCHES * context.batchSize(),
                mergedRows / ((long) MERGE_PIECES_PER_THREAD * context.threads()));
        long rawRows = sections.stream().mapToLong(Section::storedRows).sum() - mergedRows;
        long rawPiece = Math.max(
                planner.rawTarget(),
                Math.min(2 * planner.rawTarget(), rawRows / ((long) RAW_PIECES_PER_THREAD * context.threads())));
        for (Section section : sections) {
            if (section.merged()) {
                planner.addMerged(section, cuts ? Math.round((double) section.storedRows() / mergeTarget) : 1);
            } else {
                long pieceRows = cuts && !planner.onlyCounts() ? rawPiece : Long.MAX_VALUE;
                table.sources(section.files()).forEach(source -> planner.addRaw(source, pieceRows));
            }
        }
        planner.endSplit();
        return planner.splits;
    }

    /** The splits of a scan that needs each row's shard. They are cut only where a shard starts. */
    static List<Share> planShards(TableFiles table, Levels levels, ScanRequest request, TaskContext context) {
        SplitPlanner planner = new SplitPlanner(table, request, context);
        boolean cuts = planner.isWorthCutting();
        for (ReadUnit.Sharded unit : new ShardPlanner(table, levels, request.predicate(), context)
                .units(
                        cuts ? planner.rawTarget() : Long.MAX_VALUE,
                        cuts ? (long) MERGE_BATCHES * context.batchSize() : Long.MAX_VALUE)) {
            planner.add(unit, unit.files().size());
        }
        planner.endSplit();
        return planner.splits;
    }

    private boolean onlyCounts() {
        return request.columns().isEmpty() && request.predicate().equals(Predicate.always());
    }

    /** A lookup or a small limit reads a page or two, whatever the size of the file. */
    private boolean isWorthCutting() {
        return context.allows(FastPath.SPLITTING)
                && context.threads() > 1
                && request.limit() > rawTarget()
                && !fixesFirstKey();
    }

    private boolean fixesFirstKey() {
        List<Object> values = table.keyType().size() == 0
                ? null
                : request.predicate().valuesOf(table.keyType().field(0));
        return values != null && values.size() <= RAW_BATCHES;
    }

    private boolean waitsForFiles() {
        return table.isRemote() && !onlyCounts();
    }

    private long rawTarget() {
        return (long) RAW_BATCHES * context.batchSize();
    }

    private void addLookups(Section section, SoughtKeys sought) {
        List<Section> parts = section.merged()
                ? List.of(section)
                : section.files().stream()
                        .map(file -> Section.raw(List.of(file)))
                        .toList();
        for (Section part : parts) {
            Batch keys = sought.in(part.files());
            int step = table.isRemote() ? 1 : KEYS_PER_SPLIT;
            for (int from = 0; from < keys.size(); from += step) {
                add(
                        new ReadUnit.Lookup(part, keys.slice(from, Math.min(step, keys.size() - from))),
                        part.files().size());
            }
        }
    }

    private void addRaw(RowSource source, long pieceRows) {
        long rows = source.rowCount();
        long pieces = TableFiles.isSeekable(source.anchor()) ? Math.max(1, Math.round((double) rows / pieceRows)) : 1;
        for (long piece = 0; piece < pieces; piece++) {
            RowRange range = new RowRange(rows * piece / pieces, rows * (piece + 1) / pieces);
            add(
                    new ReadUnit.Raw(List.of(new FilePart(source, range))),
                    source.files().size());
        }
    }

    private void addMerged(Section section, long wantedPieces) {
        // The pieces on both sides of a cut decode the page that it goes through, in each run.
        long rowsAtCut = section.runs().stream()
                .mapToLong(run -> Math.min(Section.storedRows(run), (long) PAGE_BATCHES * context.batchSize()))
                .sum();
        long pieces = Math.min(wantedPieces, section.storedRows() / Math.max(1, rowsAtCut));
        KeyRanges keys = new KeyRanges(table, context);
        List<Predicate> ranges = pieces > 1 && KeyRanges.canCut(table, section)
                ? keys.cut(section, (int) pieces)
                : List.of(Predicate.always());
        for (Predicate range : ranges) {
            add(
                    new ReadUnit.Merge(section, range, section.storedRows() / ranges.size()),
                    section.files().size());
        }
    }

    private void add(ReadUnit unit, int files) {
        long cost = unit.storedRows()
                + files * (waitsForFiles() ? rawTarget() : (long) BATCHES_PER_FILE * context.batchSize());
        if (openCost + cost > rawTarget()) {
            endSplit();
        }
        open.add(unit);
        openCost += cost;
    }

    private void endSplit() {
        if (!open.isEmpty()) {
            splits.add(new Share(
                    open,
                    waitsForFiles()
                            ? openCost
                            : open.stream().mapToLong(ReadUnit::storedRows).sum()));
            open = new ArrayList<>();
            openCost = 0;
        }
    }
}
