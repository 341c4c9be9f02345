package dev.skiff.storage.format.text;

import dev.skiff.storage.codec.StreamCodec;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileOutput;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one file of CSV or JSON. */
final class TextWriter implements DataFileWriter {
    private final Dialect dialect;
    private final RowType columns;
    private final FileOutput out;
    private final Writer text;
    private boolean headerIsDue;

    TextWriter(FileOutput out, StreamCodec codec, Dialect dialect, RowType columns) {
        this.dialect = dialect;
        this.columns = columns;
        this.out = out;
        headerIsDue = dialect.hasHeader();
        try {
            text = new BufferedWriter(new OutputStreamWriter(codec.compress(out), StandardCharsets.UTF_8));
        } catch (IOException e) {
            out.close();
            throw out.failure(e);
        }
    }

    @Override
    public void write(Batch batch) {
        try {
            if (headerIsDue) {
                headerIsDue = false;
                writeLine(new ArrayList<>(columns.names()));
            }
            for (int row = 0; row < batch.size(); row++) {
                writeLine(batch.row(row));
            }
        } catch (IOException e) {
            throw out.failure(e);
        }
    }

    @Override
    public long estimatedSize() {
        return out.position();
    }

    @Override
    public long finish() {
        try (out) {
            text.close();
            return out.position();
        } catch (IOException e) {
            throw out.failure(e);
        }
    }

    @Override
    public void close() {
        out.close();
    }

    private void writeLine(List<@Nullable Object> row) throws IOException {
        String line = dialect.print(columns, row);
        if (Lines.hasBreak(line, dialect.lineDelimiter())) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "A row cannot be stored, since its text has the table's '" + dialect.extension()
                            + ".line-delimiter' in it");
        }
        text.write(line);
        text.write(dialect.lineDelimiter());
    }
}
