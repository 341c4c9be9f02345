package dev.skiff.storage.format.avro;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.BufferedInput;
import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.DecodedBlocks;
import dev.skiff.storage.format.MeteredInput;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.StoredNames;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.RowVector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/** An open Avro file. */
final class AvroReader implements DataFileReader {
    private static final int MAX_DEPTH = 256;
    private static final int BUFFER_BYTES = 64 * 1024;

    private final MeteredInput file;
    private final BlockIndex index;
    private final BufferedInput blocks;
    private final Schema schema;
    private final Schema record;
    private final StoredNames names;
    private final TaskContext context;

    AvroReader(MeteredInput file, BlockIndex index, TaskContext context) {
        this.file = file;
        this.index = index;
        blocks = new BufferedInput(file, BUFFER_BYTES);
        this.context = context;
        schema = new Schema.Parser(NameValidator.NO_VALIDATION)
                .setValidateDefaults(false)
                .parse(index.schema());
        // Paimon makes the row itself nullable where the table's row type is.
        record = schema.isUnion() && schema.getTypes().size() == 2
                ? schema.getTypes().get(1)
                : schema;
        Corruption.check(record.getType() == Schema.Type.RECORD, "it has no columns");
        names = namesIn(record, 0);
        if (index.codec().equals("xz")) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The file " + file.location() + " is compressed with xz, which is not supported");
        }
    }

    @Override
    public long rowCount() {
        return index.blocks().rowCount();
    }

    @Override
    public StoredNames names() {
        return names;
    }

    @Override
    public List<ColumnReader> columns(List<Field> columns, List<RowRange> rows) {
        RowType distinct = new RowType(columns.stream().distinct().toList());
        AvroValueDecoder fields = new ValueDecoders(file.location(), "").ofRecord(record, distinct);
        AvroValueDecoder decoder = !schema.isUnion()
                ? fields
                : (input, out) -> {
                    Corruption.check(input.values().readIndex() == 1, "a whole row is NULL");
                    fields.read(input, out);
                };
        DecodedBlocks decoded = new DecodedBlocks(
                block -> decode(block, distinct, decoder), columns.size(), file.newReservation(), context);
        return decoded.readers(columns, distinct, index.blocks(), file.location());
    }

    @Override
    public void close() {
        file.close();
    }

    private RowVector decode(int block, RowType type, AvroValueDecoder decoder) {
        try {
            ByteBuffer bytes = index.read(blocks, block);
            BlockInput input = new BlockInput(bytes);
            int count = index.rows(block);
            input.checkCanHold(count);
            RowVector.Builder rows = new RowVector.Builder(type, count);
            for (int row = 0; row < count; row++) {
                decoder.read(input, rows);
            }
            Corruption.check(input.values().isEnd(), "a block has more than the rows that it counts");
            return rows.build();
        } catch (IOException e) {
            throw new UncheckedIOException("a block cannot be decoded", e);
        }
    }

    private static StoredNames namesIn(Schema schema, int depth) {
        Corruption.check(depth < MAX_DEPTH, "its schema contains itself");
        return switch (schema.getType()) {
            case RECORD ->
                StoredNames.of(
                        schema.getFields().stream().map(Schema.Field::name).toList(),
                        schema.getFields(),
                        field -> namesIn(field.schema(), depth + 1));
            case ARRAY -> StoredNames.listOf(namesIn(schema.getElementType(), depth + 1));
            case MAP -> StoredNames.mapOf(StoredNames.SCALAR, namesIn(schema.getValueType(), depth + 1));
            case UNION ->
                schema.getTypes().stream()
                        .filter(branch -> branch.getType() != Schema.Type.NULL)
                        .findFirst()
                        .map(branch -> namesIn(branch, depth))
                        .orElse(StoredNames.SCALAR);
            default -> StoredNames.SCALAR;
        };
    }
}
