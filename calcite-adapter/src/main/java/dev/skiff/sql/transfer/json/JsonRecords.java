package dev.skiff.sql.transfer.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.ContentReference;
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
import dev.skiff.sql.transfer.json.Keys.KnownKey;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BatchReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes records of JSON objects, with each value as text under its column of the table. It belongs to one thread. */
public final class JsonRecords {

    private static final int NO_COLUMN = -1;
    private static final int SHORT_VALUE = 1024;
    private static final int MOST_BYTES_PER_CHAR = 3;

    /** Is shown, on any thread, the types that each block of a file would have by itself. */
    public interface TypeCheck extends TextRows.Review {
        void addBlock(JsonColumns found);
    }

    /** Where the values of a key go. */
    private record Slot(int column, @Nullable ValueGuess guess) {}

    private final UserFile file;
    private final Destination destination;
    private final FileOptions options;
    private final TypeKind[] kinds;

    private final TextRows.Builder rows;
    private final @Nullable JsonColumns found;

    /** By the exact name of each column: its position, unless it is not wanted. */
    private final Map<String, Integer> byName = new HashMap<>();

    private final Keys<Slot> keys = new Keys<>(this::slotOf);
    private final CharsetEncoder encoder = StandardCharsets.UTF_8.newEncoder();
    private final ByteBuffer utf8 = ByteBuffer.allocate(MOST_BYTES_PER_CHAR * SHORT_VALUE);

    public JsonRecords(UserFile file, Destination destination, Map<Integer, String> folderValues) {
        this(file, destination, folderValues, new TextRows.Room(), null);
    }

    private JsonRecords(
            UserFile file,
            Destination destination,
            Map<Integer, String> folderValues,
            TextRows.Room room,
            @Nullable JsonColumns found) {
        this.found = found;
        this.file = file;
        this.destination = destination;
        options = destination.options();
        kinds = destination.table().types().stream().map(DataType::kind).toArray(TypeKind[]::new);

        destination.table().names().forEach(name -> byName.put(name, ColumnMatch.IGNORED));
        destination
                .wanted()
                .forEach(column -> byName.put(destination.table().field(column).name(), column));
        rows = new TextRows.Builder(kinds.length, folderValues, room);
    }

    /** All the objects of a file. */
    public static BatchReader read(
            UserFile file,
            Destination destination,
            Map<Integer, String> folderValues,
            BadRows badRows,
            @Nullable TypeCheck check,
            TaskContext context) {
        TextRows.Room room = new TextRows.Room();
        return new TextConversion<>(
                new JsonBlocks(file, destination.options(), destination.table().size(), context),
                (block, faults) -> {
                    JsonColumns found = check == null ? null : new JsonColumns(destination.options());
                    JsonRecords records = new JsonRecords(file, destination, folderValues, room, found);
                    block.forEachValue(records::add, faults);
                    if (check != null && found != null) {
                        check.addBlock(found.finish(block));
                    }
                    return records.build();
                },
                check == null ? TextRows.Review.NONE : check,
                destination,
                badRows,
                context);
    }

    /** Takes the object at the parser as one record; see {@link JsonBlock.Visitor}. */
    public void add(JsonParser json, long line, Supplier<String> text) throws IOException {
        requireObject(json);
        ValueGuess.Place place = new ValueGuess.Place(file, line);
        try {
            for (KnownKey<Slot> key = keys.next(json, null); key != null; key = keys.next(json, key)) {
                if (key.value().column() == NO_COLUMN) {
                    throw new Refusal(
                            key.name(),
                            "it is not among " + destination.table().names() + "; rename it, or add it to the table");
                }
                JsonToken token = json.nextToken();
                if (key.value().column() == ColumnMatch.IGNORED) {
                    passOver(json, key.value().guess(), place, options);
                } else {
                    set(key, token, json, place);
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

    /** Whether the value of a column is NULL, or a string that the options take for that. */
    static boolean isNull(JsonParser json, FileOptions options) throws IOException {
        boolean hasMarks = options.emptyAsNull() || !options.nullStrings().isEmpty();
        return json.hasToken(JsonToken.VALUE_NULL)
                || (hasMarks && json.hasToken(JsonToken.VALUE_STRING) && options.meansNull(json.getText()));
    }

    /** Under a check of types, a new key is for that to report. */
    private Slot slotOf(String key) {
        int column = columnOf(key);
        return found == null
                ? new Slot(column, null)
                : new Slot(column == NO_COLUMN ? ColumnMatch.IGNORED : column, found.guessOf(key));
    }

    private int columnOf(String key) {
        Integer exact = byName.get(key);
        if (exact != null) {
            return exact;
        }
        int column = ColumnMatch.find(destination.table(), key);
        if (column < 0) {
            return options.ignoreExtraColumns() ? ColumnMatch.IGNORED : NO_COLUMN;
        }
        return columnOf(destination.table().field(column).name());
    }

    private void set(KnownKey<Slot> key, JsonToken token, JsonParser json, ValueGuess.Place place) throws IOException {
        int column = key.value().column();
        if (rows.has(column)) {
            throw new Refusal(key.name(), "it occurs twice");
        }
        ValueGuess guess = key.value().guess();
        if (isNull(json, options)) {
            rows.setNull(column);
        } else if (!token.isStructStart()) {
            setScalar(key, token, json);
            if (guess != null) {
                guess.add(json, place);
            }
        } else if (kinds[column].isNested()) {
            setAsSpelled(key, json, place);
        } else {
            if (guess != null) {
                guess.addUnread(json, place);
            }
            set(key, JsonValues.text(json));
        }
    }

    /** Moves the parser to the value's last token, and shows the value to the guess, if there is one. */
    static void passOver(JsonParser json, @Nullable ValueGuess guess, ValueGuess.Place place, FileOptions options)
            throws IOException {
        if (guess == null || isNull(json, options)) {
            json.skipChildren();
        } else {
            guess.add(json, place);
        }
    }

    private void setScalar(KnownKey<Slot> key, JsonToken token, JsonParser json) throws IOException {
        int column = key.value().column();
        boolean isString = token == JsonToken.VALUE_STRING;
        if (isString && kinds[column] == TypeKind.VARIANT) {
            set(key, JsonText.of(json.getText(), StringType.STRING, ZoneOffset.UTC));
        } else if (token == JsonToken.VALUE_NUMBER_FLOAT && (kinds[column].isInteger() || options.hasDecimalComma())) {
            set(
                    key,
                    Spellings.ofPlainNumber(
                            json.getText(), destination.table().field(column).type(), options));
        } else {
            setText(key, json.getTextCharacters(), json.getTextOffset(), json.getTextLength(), isString);
        }
    }

    /** The conversion will parse the value, so its bytes are only copied. */
    private void setAsSpelled(KnownKey<Slot> key, JsonParser json, ValueGuess.Place place) throws IOException {
        JsonLocation start = json.currentTokenLocation();
        ContentReference source = start.contentReference();
        if (source.getRawContent() instanceof byte[] bytes) {
            int from = source.contentOffset() + (int) start.getByteOffset();
            passOver(json, key.value().guess(), place, options);
            int end = source.contentOffset() + (int) json.currentLocation().getByteOffset();
            checkLength(key, end - from);
            rows.set(key.value().column(), bytes, from, end);
        } else {
            set(key, JsonValues.text(json));
        }
    }

    /** Most values are short, and need no String. */
    private void setText(KnownKey<Slot> key, char[] text, int offset, int length, boolean isString) throws Refusal {
        checkLength(key, length);
        byte[] bytes = utf8.array();
        if (length > SHORT_VALUE) {
            set(key, new String(text, offset, length));
        } else if (!isString) {
            for (int i = 0; i < length; i++) {
                bytes[i] = (byte) text[offset + i];
            }
            rows.set(key.value().column(), bytes, 0, length);
        } else if (encoder.encode(CharBuffer.wrap(text, offset, length), utf8.clear(), true)
                .isError()) {
            throw new Refusal(key.name(), JsonValues.HALF_CHARACTER);
        } else {
            rows.set(key.value().column(), bytes, 0, utf8.position());
        }
    }

    private void set(KnownKey<Slot> key, String text) throws Refusal {
        checkLength(key, text.length());
        if (JsonValues.hasHalfCharacter(text)) {
            throw new Refusal(key.name(), JsonValues.HALF_CHARACTER);
        }
        rows.set(key.value().column(), text);
    }

    private void checkLength(KnownKey<Slot> key, int length) throws Refusal {
        if (length > options.maxRecordSize()) {
            throw new Refusal(key.name(), tooLong(options.maxRecordSize()));
        }
    }
}
