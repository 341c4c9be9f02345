package dev.skiff.sql.transfer.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.function.json.JsonText;
import dev.skiff.sql.transfer.BadRows;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.ColumnMatch;
import dev.skiff.sql.transfer.convert.Destination;
import dev.skiff.sql.transfer.convert.JsonValues;
import dev.skiff.sql.transfer.convert.Spellings;
import dev.skiff.sql.transfer.convert.TextConversion;
import dev.skiff.sql.transfer.convert.TextRows;
import dev.skiff.sql.transfer.json.JsonBlock.Refusal;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BatchReader;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes records of JSON objects, with each value as text under its column of the table. It belongs to one thread. */
public final class JsonRecords {
    private static final int FIRST_CAPACITY = 256;

    /** The keys that no column has may be data, and then never come again. */
    private static final int MOST_KEYS = 10_000;

    /** A key that has occurred. Most objects have their keys in one order, and Jackson is quicker to confirm one than to find it. */
    private static final class Key {
        final SerializedString name;

        /** -1 if its values are passed over. */
        final int column;

        @Nullable
        Key next;

        Key(String name, int column) {
            this.name = new SerializedString(name);
            this.column = column;
        }
    }

    private final UserFile file;
    private final Destination destination;
    private final FileOptions options;
    private final TypeKind[] kinds;
    private final boolean hasNullStrings;
    private final TextRows.Builder rows;
    private final Map<String, Key> keys = new HashMap<>();
    private final Key beforeFirst = new Key("", -1);
    private byte[] utf8 = new byte[0];

    public JsonRecords(UserFile file, Destination destination, Map<Integer, String> folderValues) {
        this.file = file;
        this.destination = destination;
        options = destination.options();
        kinds = destination.table().types().stream().map(DataType::kind).toArray(TypeKind[]::new);
        hasNullStrings = options.emptyAsNull() || !options.nullStrings().isEmpty();
        rows = new TextRows.Builder(kinds.length, folderValues, FIRST_CAPACITY);
    }

    /** All the objects of a file. */
    public static BatchReader read(
            UserFile file,
            Destination destination,
            Map<Integer, String> folderValues,
            BadRows badRows,
            TaskContext context) {
        return new TextConversion<>(
                new JsonBlocks(file, destination.options(), destination.table().size(), context),
                (block, faults) -> {
                    JsonRecords records = new JsonRecords(file, destination, folderValues);
                    block.forEachValue(records::add, faults);
                    return records.build();
                },
                TextRows.Review.NONE,
                destination,
                badRows,
                context);
    }

    /** Takes the object at the parser as one record; see {@link JsonBlock.Visitor}. */
    public void add(JsonParser json, long line, Supplier<String> text) throws IOException {
        requireObject(json);
        try {
            for (Key key = nextKey(json, beforeFirst); key != null; key = nextKey(json, key)) {
                JsonToken token = json.nextToken();
                if (key.column < 0) {
                    json.skipChildren();
                } else {
                    set(key, token, json);
                }
            }
        } catch (JsonProcessingException e) {
            rows.dropRecord();
            throw e;
        }
        rows.endRecord(line, text);
    }

    public TextRows build() {
        return rows.build(file);
    }

    static void requireObject(JsonParser json) throws IOException {
        if (!json.hasToken(JsonToken.START_OBJECT)) {
            throw new Refusal(
                    null,
                    "a row must be a JSON object, but this begins with "
                            + ValueText.quoted(json.getText(), StringType.STRING, ZoneOffset.UTC));
        }
    }

    static String tooLong(int maxRecordSize) {
        return "a value is longer than " + maxRecordSize + " characters; raise 'max-record-size'";
    }

    /** Null at the end of the object. */
    private @Nullable Key nextKey(JsonParser json, Key before) throws IOException {
        Key expected = before.next;
        if (expected == null) {
            json.nextToken();
        } else if (json.nextFieldName(expected.name)) {
            return expected;
        }
        if (!json.hasToken(JsonToken.FIELD_NAME)) {
            return null;
        }
        Key known = keys.get(json.currentName());
        before.next = known == null ? newKey(json.currentName()) : known;
        return before.next;
    }

    private Key newKey(String name) throws Refusal {
        int column = ColumnMatch.find(destination.table(), name);
        if (column < 0 && !options.ignoreExtraColumns()) {
            throw new Refusal(
                    name, "it is not among " + destination.table().names() + "; rename it, or add it to the table");
        } else if (JsonValues.hasHalfCharacter(name)) {
            throw new Refusal(null, JsonValues.HALF_CHARACTER);
        }
        Key key = new Key(name, destination.wanted().contains(column) ? column : -1);
        if (keys.size() < MOST_KEYS) {
            keys.put(name, key);
        }
        return key;
    }

    private void set(Key key, JsonToken token, JsonParser json) throws IOException {
        int column = key.column;
        if (rows.has(column)) {
            throw new Refusal(key.name.getValue(), "it occurs twice");
        }
        boolean isString = token == JsonToken.VALUE_STRING;
        if (token == JsonToken.VALUE_NULL || (isString && hasNullStrings && options.meansNull(json.getText()))) {
            rows.setNull(column);
        } else if (token.isStructStart()) {
            set(key, JsonValues.text(json));
        } else if (isString && kinds[column] == TypeKind.VARIANT) {
            set(key, JsonText.of(json.getText(), StringType.STRING, ZoneOffset.UTC));
        } else if (token == JsonToken.VALUE_NUMBER_FLOAT && (kinds[column].isInteger() || options.hasDecimalComma())) {
            set(
                    key,
                    Spellings.ofPlainNumber(
                            json.getText(), destination.table().field(column).type(), options));
        } else {
            set(key, json.getTextCharacters(), json.getTextOffset(), json.getTextLength());
        }
    }

    /** Most values are ASCII, and then need neither a String nor a check. */
    private void set(Key key, char[] text, int offset, int length) throws Refusal {
        if (length > utf8.length) {
            checkLength(key, length);
            utf8 = new byte[(int) Math.min(options.maxRecordSize(), 2L * length)];
        }
        byte[] ascii = utf8;
        int bits = 0;
        for (int i = 0; i < length; i++) {
            bits |= text[offset + i];
            ascii[i] = (byte) text[offset + i];
        }
        if (bits < 0x80) {
            rows.set(key.column, ascii, 0, length);
        } else {
            set(key, new String(text, offset, length));
        }
    }

    private void set(Key key, String text) throws Refusal {
        checkLength(key, text.length());
        if (JsonValues.hasHalfCharacter(text)) {
            throw new Refusal(key.name.getValue(), JsonValues.HALF_CHARACTER);
        }
        rows.set(key.column, text);
    }

    private void checkLength(Key key, int length) throws Refusal {
        if (length > options.maxRecordSize()) {
            throw new Refusal(key.name.getValue(), tooLong(options.maxRecordSize()));
        }
    }
}
