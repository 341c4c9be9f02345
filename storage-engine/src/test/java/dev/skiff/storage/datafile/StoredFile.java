package dev.skiff.storage.datafile;

import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileFormat;
import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A data file in a test's folder. */
record StoredFile(Path path, RowType type) {
    static final FileIo IO = new LocalFileIo();
    static final TaskContext CONTEXT = TaskContext.standalone();

    static StoredFile write(
            Path folder, String format, String codec, Map<String, String> options, RowType type, Batch... batches) {
        Path path = folder.resolve(UUID.randomUUID() + "." + format);
        try (DataFileWriter writer = FileFormats.named(format, options)
                .create(IO, Location.of(path), type, new FileFormat.Compression(codec, 1), CONTEXT)) {
            for (Batch batch : batches) {
                writer.write(batch);
            }
            if (writer.finish() != path.toFile().length()) {
                throw new AssertionError("The writer misreports the file's size");
            }
        }
        return new StoredFile(path, type);
    }

    DataFileReader open(TaskContext context) {
        return FileFormats.ofFile(path.toString(), Map.of())
                .open(IO, Location.of(path), path.toFile().length(), context);
    }

    DataFileReader open() {
        return open(CONTEXT);
    }

    List<ColumnReader> columns(DataFileReader reader) {
        return reader.columns(type.fields(), List.of(new RowRange(0, reader.rowCount())));
    }

    List<List<Object>> rows() {
        return readAll().rows();
    }

    Batch readAll() {
        List<Batch> batches = new ArrayList<>();
        try (DataFileReader reader = open()) {
            List<ColumnReader> columns = columns(reader);
            for (long row = 0; row < reader.rowCount(); row += 700) {
                int count = (int) Math.min(700, reader.rowCount() - row);
                List<Vector> vectors = new ArrayList<>();
                for (ColumnReader column : columns) {
                    vectors.add(column.read(row, count));
                }
                batches.add(new Batch(vectors, count));
            }
        }
        return Batch.concat(type.types(), batches);
    }
}
