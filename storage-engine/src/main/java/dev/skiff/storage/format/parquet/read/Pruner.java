package dev.skiff.storage.format.parquet.read;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.MeteredInput;
import dev.skiff.storage.format.RowPruner;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.RowRanges;
import dev.skiff.storage.format.parquet.encoding.ByteSink;
import dev.skiff.storage.format.parquet.encoding.Conversion;
import dev.skiff.storage.format.parquet.encoding.Conversions;
import dev.skiff.storage.format.parquet.meta.BoundsDecoder;
import dev.skiff.storage.format.parquet.meta.Footer;
import dev.skiff.storage.format.parquet.meta.LeafChunk;
import dev.skiff.storage.format.parquet.meta.PageLocations;
import dev.skiff.storage.format.parquet.meta.SchemaNode;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Match;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Rules out rows by what is cheapest to read first: a row group's statistics, its column indexes, its Bloom filters, its dictionaries. */
record Pruner(MeteredInput file, Footer footer, Decompressor decompressor, TaskContext context) {
    /** A dictionary is worth a look if it is no larger than this, or a small part of its chunk. */
    private static final int SMALL_DICTIONARY_BYTES = 4096;

    List<RowRange> candidates(Predicate predicate) {
        List<RowRange> rows = new ArrayList<>();
        for (Footer.Group group : footer.groups()) {
            Match match = Match.of(predicate, field -> bounds(field, group));
            if (match == Match.ALL) {
                RowRanges.append(rows, group.firstRow(), group.endRow());
            } else if (match == Match.SOME) {
                List<RowRange> all = RowRanges.between(group.firstRow(), group.endRow());
                RowPruner inGroup = RowPruner.ofLeaves(all, leaf -> candidates(leaf, group, all));
                for (RowRange range : inGroup.candidateRows(predicate)) {
                    RowRanges.append(rows, range.start(), range.end());
                }
            }
        }
        return rows;
    }

    NavigableMap<Long, Object> minimums(Field field) {
        NavigableMap<Long, Object> minimums = new TreeMap<>();
        for (Footer.Group group : footer.groups()) {
            minimums.compute(
                    group.firstRow(), (row, none) -> bounds(field, group).min());
            Column column = column(field, group);
            PageLocations pages = column == null ? null : column.chunk().locations(file);
            if (column != null && pages != null) {
                List<ColumnBounds> bounds = column.chunk().pageBounds(file, column.decoder());
                for (int page = 0; page < Math.min(bounds.size(), pages.count()); page++) {
                    Object min = bounds.get(page).min();
                    if (min != null) {
                        minimums.put(pages.firstRow(page), min);
                    }
                }
            }
        }
        return minimums;
    }

    private List<RowRange> candidates(Predicate.Leaf leaf, Footer.Group group, List<RowRange> all) {
        Match match = Match.of(leaf, field -> bounds(field, group));
        Column column = column(leaf.field(), group);
        if (match != Match.SOME || column == null) {
            return match == Match.NONE ? List.of() : all;
        }
        List<RowRange> rows = byPages(leaf, column, all);
        if (!rows.isEmpty()
                && column.chunk().metadata.isSetBloom_filter_offset()
                && context.allows(FastPath.FILE_INDEXES)
                && BloomProbe.rulesOut(leaf, column.chunk(), file)) {
            return List.of();
        }
        return rows.isEmpty() || dictionaryRulesOut(leaf, column) ? List.of() : rows;
    }

    private record Column(LeafChunk chunk, BoundsDecoder decoder) {}

    private @Nullable Column column(Field field, Footer.Group group) {
        if (footer.schema().column(field.name()) instanceof SchemaNode.Leaf leaf) {
            Conversion conversion = Conversions.find(leaf.type(), field.type());
            if (conversion != null) {
                return new Column(
                        group.chunks().get(leaf.index()), new BoundsDecoder(leaf.type(), field.type(), conversion));
            }
        }
        return null;
    }

    private ColumnBounds bounds(Field field, Footer.Group group) {
        Column column = column(field, group);
        if (column != null) {
            return column.decoder().ofChunk(column.chunk());
        }
        return footer.schema().column(field.name()) == null ? ColumnBounds.ALL_NULL : ColumnBounds.UNKNOWN;
    }

    private List<RowRange> byPages(Predicate.Leaf leaf, Column column, List<RowRange> all) {
        PageLocations pages = column.chunk().locations(file);
        if (pages == null || pages.count() == 1) {
            return all;
        }
        List<ColumnBounds> bounds = column.chunk().pageBounds(file, column.decoder());
        if (bounds.isEmpty()) {
            return all;
        }
        Corruption.check(bounds.size() == pages.count(), "the two indexes of a column differ in their number of pages");
        List<RowRange> rows = new ArrayList<>();
        for (int page = 0; page < pages.count(); page++) {
            ColumnBounds ofPage = bounds.get(page);
            if (Match.of(leaf, field -> ofPage) != Match.NONE) {
                RowRanges.append(rows, pages.firstRow(page), pages.endRow(page));
            }
        }
        return rows;
    }

    private boolean dictionaryRulesOut(Predicate.Leaf leaf, Column column) {
        List<Object> sought = leaf.values();
        LeafChunk chunk = column.chunk();
        long bytes = chunk.dictionaryBytes();
        // Vectors keep 0.0 and -0.0 apart; SQL does not.
        if (sought == null
                || sought.isEmpty()
                || leaf.field().type().kind().isApproximate()
                || !chunk.isAllDictionary()
                || bytes <= 0
                || bytes > Math.max(SMALL_DICTIONARY_BYTES, (chunk.end - chunk.start) / 64)) {
            return false;
        }
        LeafInput input = new LeafInput(
                file,
                footer,
                decompressor,
                chunk.leaf,
                column.decoder().conversion(),
                new Object(),
                List.of(),
                new ReadWindow(file, 0),
                new ByteSink(),
                file.newReservation(),
                row -> {});
        FlatVector entries = new ChunkReader(input, chunk).dictionary().entries();
        input.window().release();
        input.decoded().close();
        FlatVector sorted = Vector.ofList(entries.type(), sought);
        for (int entry = 0; entry < entries.size(); entry++) {
            if (sorted.sortedContains(entries, entry)) {
                return false;
            }
        }
        return true;
    }
}
