package dev.skiff.storage.format.text;

import dev.skiff.storage.codec.StreamCodec;
import dev.skiff.storage.format.BufferedInput;
import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.DecodedBlocks;
import dev.skiff.storage.format.MeteredInput;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.StoredNames;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.RowVector;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An open file of CSV or JSON. Its first use counts its lines, so that one with more or fewer than it should gives no rows. */
final class TextReader implements DataFileReader {
    private static final int BUFFER_BYTES = 64 * 1024;

    private final MeteredInput file;
    private final Dialect dialect;
    private final RowType stored;
    private final TaskContext context;
    private final LineIndex index;
    private @Nullable Lines lines;

    TextReader(MeteredInput file, Dialect dialect, RowType stored, TaskContext context) {
        this.file = file;
        this.dialect = dialect;
        this.stored = stored;
        this.context = context;
        index = file.metadata(
                opened -> {
                    try (Lines all = fromStart()) {
                        return LineIndex.scan(all, dialect.hasHeader(), context);
                    } catch (IOException e) {
                        throw Corruption.report(file.location(), e);
                    }
                },
                LineIndex::heapBytes);
    }

    @Override
    public long rowCount() {
        return index.blocks().rowCount();
    }

    @Override
    public StoredNames names() {
        return namesIn(stored);
    }

    @Override
    public List<ColumnReader> columns(List<Field> columns, List<RowRange> rows) {
        RowType distinct = new RowType(columns.stream().distinct().toList());
        Function<String, List<@Nullable Object>> parser = dialect.parser(stored, distinct);
        DecodedBlocks decoded = new DecodedBlocks(
                block -> decode(block, distinct, parser), columns.size(), file.newReservation(), context);
        return decoded.readers(columns, distinct, index.blocks(), file.location());
    }

    @Override
    public void close() {
        try (file) {
            if (lines != null) {
                lines.close();
            }
        } catch (IOException e) {
            throw Corruption.report(file.location(), e);
        }
    }

    private RowVector decode(int block, RowType type, Function<String, List<@Nullable Object>> parser) {
        long row = index.blocks().firstRow(block);
        long end = row + index.blocks().rowsIn(block);
        RowVector.Builder rows = new RowVector.Builder(type, (int) (end - row));
        try {
            for (Lines source = at(index.offsets()[block]); row < end; row++) {
                Corruption.check(source.advance(), "it is missing");
                rows.appendObject(parser.apply(source.text()));
            }
        } catch (Corruption e) {
            throw new Corruption("in record " + (row + 1) + ", " + e.getMessage());
        } catch (IOException e) {
            throw Corruption.report(file.location(), e);
        }
        return rows.build();
    }

    private Lines at(long offset) throws IOException {
        if (lines != null && lines.offset() > offset) {
            lines.close();
            lines = null;
        }
        if (lines == null) {
            lines = fromStart();
        }
        lines.skipTo(offset);
        return lines;
    }

    private Lines fromStart() throws IOException {
        InputStream bytes = new BufferedInput(file, BUFFER_BYTES);
        return new Lines(StreamCodec.ofFile(file.location().name()).decompress(bytes), dialect.lineDelimiter());
    }

    private static StoredNames namesIn(DataType type) {
        if (type instanceof RowType row) {
            return StoredNames.of(row.names(), row.types(), TextReader::namesIn);
        }
        return type instanceof ListType list ? StoredNames.listOf(namesIn(list.entryType())) : StoredNames.SCALAR;
    }
}
