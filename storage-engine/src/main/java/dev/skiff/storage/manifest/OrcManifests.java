package dev.skiff.storage.manifest;

import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.ForwardingFileIo;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.vector.Batch;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The manifests, lists and index manifests of a table whose {@code manifest.format} is ORC. Each is turned into the Avro
 * file with the same records, so that one decoder and one form in the cache serve both. Fields that Skiff does not know
 * are left out, which is safe because it writes no such table.
 */
final class OrcManifests {
    private static final int BATCH_ROWS = 1024;

    private OrcManifests() {}

    static byte[] toAvro(FileIo io, Location file, byte[] content, ManifestStore.Kind kind) {
        Schema schema = switch (kind) {
            case LIST -> ManifestSchemas.LIST;
            case MANIFEST -> ManifestSchemas.MANIFEST;
            case INDEX -> ManifestSchemas.INDEX;
        };
        return AvroFile.decoding(file, () -> copy(io, file, content, schema));
    }

    private static byte[] copy(FileIo io, Location file, byte[] content, Schema schema) {
        AvroOutput output = new AvroOutput(schema);
        try (DataFileReader reader = FileFormats.named("orc", Map.of())
                .open(new Fetched(io, content), file, content.length, TaskContext.standalone())) {
            long rows = reader.rowCount();
            List<ColumnReader> columns =
                    reader.columns(rowType(schema).fields(), rows == 0 ? List.of() : List.of(new RowRange(0, rows)));
            for (long done = 0; done < rows; done += BATCH_ROWS) {
                long first = done;
                int count = (int) Math.min(BATCH_ROWS, rows - first);
                new Batch(
                                columns.stream()
                                        .map(column -> column.read(first, count))
                                        .toList(),
                                count)
                        .rows()
                        .forEach(record -> output.append(forAvro(record)));
            }
        }
        return output.finish();
    }

    private static RowType rowType(Schema record) {
        return new RowType(record.getFields().stream()
                .map(field -> new Field(field.name(), type(field.schema())))
                .toList());
    }

    private static DataType type(Schema schema) {
        return switch (schema.getType()) {
            case UNION -> type(schema.getTypes().get(1));
            case INT -> SimpleType.INT;
            case LONG -> schema.getLogicalType() == null ? SimpleType.BIGINT : new TimestampType(3, false);
            case STRING -> StringType.STRING;
            case BYTES -> BinaryType.BYTES;
            case ARRAY -> new ArrayType(type(schema.getElementType()), true);
            case RECORD -> rowType(schema);
            default -> throw new IllegalStateException("No manifest has a field of type " + schema);
        };
    }

    private static List<?> forAvro(List<?> values) {
        return values.stream().map(OrcManifests::valueForAvro).toList();
    }

    private static @Nullable Object valueForAvro(@Nullable Object value) {
        if (value instanceof List<?> parts) {
            return forAvro(parts);
        }
        if (value instanceof LocalDateTime time) {
            return Timestamps.asInstant(time).toEpochMilli();
        }
        return value instanceof Bytes bytes ? bytes.array() : value;
    }

    /** Serves the bytes that have been read already, which spares a remote store further requests. */
    private static final class Fetched extends ForwardingFileIo {
        private final FileIo io;
        private final byte[] content;

        Fetched(FileIo io, byte[] content) {
            this.io = io;
            this.content = content;
        }

        @Override
        protected FileIo next(Location location) {
            return io;
        }

        @Override
        public InputFile open(Location file, long size) {
            return new InMemory(file, content);
        }
    }

    private record InMemory(Location location, byte[] content) implements InputFile {
        @Override
        public long size() {
            return content.length;
        }

        @Override
        public void readFully(long position, byte[] target, int offset, int length) {
            System.arraycopy(content, (int) position, target, offset, length);
        }

        @Override
        public void close() {}
    }
}
