package dev.skiff.storage.format.arrow;

import dev.skiff.storage.type.RowType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Keys and values for some of a file's columns, by the columns' names, in the message of an Arrow schema. */
public final class FieldMetadata {
    private FieldMetadata() {}

    public static byte[] encode(RowType columns, Map<String, Map<String, String>> metadata) {
        List<Field> fields = ArrowTypes.toArrow(columns).getFields().stream()
                .map(field -> new Field(
                        field.getName(),
                        new FieldType(field.isNullable(), field.getType(), null, metadata.get(field.getName())),
                        field.getChildren()))
                .toList();
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        try {
            MessageSerializer.serialize(new WriteChannel(Channels.newChannel(message)), new Schema(fields));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return message.toByteArray();
    }

    public static Map<String, Map<String, String>> decode(byte[] message) {
        Map<String, Map<String, String>> metadata = new HashMap<>();
        try {
            MessageSerializer.deserializeSchema(new ReadChannel(Channels.newChannel(new ByteArrayInputStream(message))))
                    .getFields()
                    .forEach(field -> metadata.put(field.getName(), field.getMetadata()));
        } catch (IOException e) {
            throw new IllegalArgumentException("its Arrow schema cannot be read", e);
        }
        return metadata;
    }
}
