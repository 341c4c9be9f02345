package dev.skiff.storage.format.orc;

import dev.skiff.storage.format.CheckedColumnReader;
import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.MeteredInput;
import dev.skiff.storage.format.PiecewiseReader;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.RowsReader;
import dev.skiff.storage.format.StoredNames;
import dev.skiff.storage.format.slots.SlotLegend;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ReaderImpl;
import org.jspecify.annotations.Nullable;

/** An open ORC file. Each column has a reader of its own, so that it can skip rows whatever the others do. */
final class OrcReader implements DataFileReader {
    private final MeteredInput file;
    private final ReaderImpl reader;
    private final List<Stripe> stripes;
    private final FromOrc converter;
    private final TaskContext context;
    private final StripeSource source;
    private final StoredNames names;
    private final boolean shifted;
    private final Function<String, ColumnBounds> recorded;
    private @Nullable WriterZone writerZone;

    /** See {@link WriterZone} for a file whose instants are shifted. */
    OrcReader(MeteredInput file, boolean shifted, Function<String, ColumnBounds> recorded, TaskContext context)
            throws IOException {
        OrcFooter footer = file.metadata(OrcFooter::read, OrcFooter::heapBytes);
        this.file = file;
        this.context = context;
        this.shifted = shifted;
        this.recorded = recorded;
        converter = new FromOrc(shifted ? stored -> writerZone().applyAsLong(stored) : stored -> 0);
        OrcFile.ReaderOptions options = OrcFile.readerOptions(new Configuration(false))
                .filesystem(new OneFileSystem(file))
                .orcTail(footer.tail());
        reader = new ReaderImpl(OneFileSystem.FILE, options);
        Corruption.check(reader.getSchema().getCategory() == TypeDescription.Category.STRUCT, "it has no columns");
        names = OrcSchema.names(reader.getSchema());
        stripes = Stripe.allOf(reader);
        source = new StripeSource(reader, footer, file);
    }

    @Override
    public long rowCount() {
        return reader.getNumberOfRows();
    }

    @Override
    public StoredNames names() {
        return names;
    }

    @Override
    public List<String> writerZones() {
        try {
            return shifted && !stripes.isEmpty()
                    ? WriterZone.candidates(
                            reader,
                            source.zoneOf(stripes.get(0)),
                            recorded,
                            context.settings().zone())
                    : List.of();
        } catch (IOException | RuntimeException e) {
            throw Corruption.report(file.location(), e);
        }
    }

    @Override
    public long rowBytes() {
        return reader.getRawDataSize() / Math.max(1, rowCount());
    }

    @Override
    public List<RowRange> candidateRows(Predicate predicate) {
        try {
            return new OrcPruner(reader, source, context.allows(FastPath.PAGE_PRUNING) ? predicate : Predicate.always())
                    .candidates(stripes);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            throw Corruption.report(file.location(), e);
        }
    }

    @Override
    public NavigableMap<Long, Object> minimums(Field column) {
        try {
            return new OrcPruner(reader, source, Predicate.always()).minimums(column, stripes);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            throw Corruption.report(file.location(), e);
        }
    }

    @Override
    public List<ColumnReader> columns(List<Field> columns, List<RowRange> rows) {
        List<TypeDescription> stored = columns.stream()
                .map(column -> OrcSchema.find(reader.getSchema(), column))
                .filter(Objects::nonNull)
                .toList();
        // A local column is fetched only once a row of it is asked for. Remote ones should not each wait for the store.
        StripeFetcher shared =
                source.isRemote() && stored.stream().distinct().count() == stored.size() ? fetcher(stored, rows) : null;
        return columns.stream()
                .<ColumnReader>map(column ->
                        new CheckedColumnReader(file.location(), rowCount(), column.type(), open(column, rows, shared)))
                .toList();
    }

    @Override
    public void close() {
        try (file) {
            source.close();
        } catch (IOException e) {
            throw Corruption.report(file.location(), e);
        }
    }

    @Nullable
    String slotLegends() {
        return OrcFooter.property(reader, SlotLegend.PROPERTY);
    }

    private WriterZone writerZone() {
        if (writerZone == null) {
            writerZone = new WriterZone(file.location(), writerZones());
        }
        return writerZone;
    }

    private StripeFetcher fetcher(List<TypeDescription> columns, List<RowRange> rows) {
        // Each thread may be merging several files.
        long maxBytes = context.memory().limit() / (16L * context.threads());
        return new StripeFetcher(source, columns, rows, maxBytes, file.newReservation());
    }

    private RowsReader open(Field column, List<RowRange> rows, @Nullable StripeFetcher shared) {
        TypeDescription stored = OrcSchema.find(reader.getSchema(), column);
        if (stored == null) {
            return RowsReader.ofNulls(column.type());
        }
        if (!OrcSchema.holds(stored, column.type())) {
            throw Corruption.wrongType(file.location(), column.name(), stored, column.type());
        }
        OrcColumnCursor cursor =
                new OrcColumnCursor(source, stripes, stored, shared == null ? fetcher(List.of(stored), rows) : shared);
        return new PiecewiseReader(column.type(), row -> {
            try {
                int count = cursor.load(row);
                return new PiecewiseReader.Piece(row, converter.convert(cursor.vector(), stored, column.type(), count));
            } catch (IOException | OutOfMemoryError e) {
                throw Corruption.report(file.location(), e);
            }
        });
    }
}
