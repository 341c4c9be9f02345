package dev.skiff.storage.schema;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Names a partition's folders. Manifests hold no folder, so every reader and writer must arrive at the same names. */
public final class PartitionFolders {
    private static final String ESCAPED = "\"#%'*/:=?\\{}[]^\u007F";

    private final RowType partitionType;
    private final String defaultName;
    private final boolean legacyNames;

    PartitionFolders(TableSchema schema) {
        this.partitionType = schema.partitionType();
        this.defaultName = schema.defaultPartitionName();
        this.legacyNames = schema.options().flag("partition.legacy-name", true);
    }

    /** One {@code name=value} for each partition column. */
    List<String> of(BinaryRow partition) {
        List<String> folders = new ArrayList<>();
        spec(partition).forEach((column, text) -> folders.add(escape(column) + "=" + escape(text)));
        return folders;
    }

    /** The text of each partition column, in their order. */
    Map<String, String> spec(BinaryRow partition) {
        Map<String, String> spec = new LinkedHashMap<>();
        for (int i = 0; i < partitionType.size(); i++) {
            Field column = partitionType.field(i);
            String text = text(column, partition.value(i, column.type()));
            spec.put(column.name(), text.isBlank() ? defaultName : text);
        }
        return spec;
    }

    private String text(Field column, @Nullable Object value) {
        if (value == null) {
            return "";
        }
        if (value instanceof Bytes && legacyNames) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The binary column '" + column.name()
                            + "' cannot name a partition: Paimon gives such folders names that nobody can find again");
        }
        return legacyNames ? PaimonText.internal(value) : PaimonText.of(value, column.type());
    }

    /** Percent-encodes what Hive and Paimon keep out of a name, such as slashes. */
    public static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || ESCAPED.indexOf(c) >= 0) {
                escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
            } else {
                escaped.append(c);
            }
        }
        return escaped.toString();
    }
}
