package dev.skiff.sql.transfer.json;

import com.fasterxml.jackson.core.JsonParser;
import dev.skiff.sql.transfer.BadRows;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.ParseAhead;
import dev.skiff.sql.transfer.json.Keys.KnownKey;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the columns of JSON files from all their objects: one for each key, in the order in which they first occur. */
public final class JsonColumns {
    private static final int MOST_COLUMNS = 2000;

    private final FileOptions options;
    private final Keys<ValueGuess> columns;
    private long rowCount;
    private long byteCount;

    public JsonColumns(FileOptions options) {
        this.options = options;
        columns = new Keys<>(name -> new ValueGuess(options, 0));
    }

    /** The bad rows are reported on any thread. */
    public static JsonColumns of(UserFile file, FileOptions options, BadRows badRows, TaskContext context) {
        return ofStart(file, Integer.MAX_VALUE, options, badRows, context);
    }

    /** Of the file's first blocks. */
    public static JsonColumns ofStart(
            UserFile file, int mostBlocks, FileOptions options, BadRows badRows, TaskContext context) {
        JsonColumns all = new JsonColumns(options);
        try (ParseAhead<JsonBlock, JsonColumns> blocks = new ParseAhead<>(
                new JsonBlocks(file, options, 1, context),
                block -> {
                    JsonColumns some = new JsonColumns(options);
                    block.forEachValue(
                            (json, line, text) -> some.addObject(json, new ValueGuess.Place(file, line)), badRows);
                    return some.finish(block);
                },
                context)) {
            Stream.generate(blocks::next)
                    .limit(mostBlocks)
                    .takeWhile(Objects::nonNull)
                    .forEach(some -> all.add(some, file));
        }
        return all;
    }

    /** Takes in what later objects, of that file, have shown. */
    public void add(JsonColumns later, UserFile file) {
        rowCount += later.rowCount;
        byteCount += later.byteCount;
        for (KnownKey<ValueGuess> column : later.columns.all()) {
            ValueGuess guess = columns.named(column.name()).value();
            guess.add(column.value());
            guess.limitSize();
            if (columns.all().size() > MOST_COLUMNS) {
                throw new SkiffException(
                        ErrorCode.LIMIT_EXCEEDED,
                        "With '" + column.name() + "' in " + file + ", the objects have more than " + MOST_COLUMNS
                                + " different keys, each of which would be a column; if the keys are data, put them into an"
                                + " object under one key");
            }
        }
    }

    public long rowCount() {
        return rowCount;
    }

    public long byteCount() {
        return byteCount;
    }

    /** The names are the keys as they are. A warning names each place whose values are of several kinds, and so text. */
    public RowType rowType(Consumer<String> warnings) {
        return new RowType(columns.all().stream()
                .map(column -> new Field(column.name(), column.value().type(column.name(), warnings)))
                .toList());
    }

    /** Notes the key, and gives what is to be shown its values that are not NULL; null if they do not count. */
    @Nullable
    ValueGuess guessOf(String key) {
        ValueGuess guess = columns.named(key).value();
        return options.allText() ? null : guess;
    }

    /** After the last value of the one block that this has been shown. */
    JsonColumns finish(JsonBlock block) {
        byteCount = block.byteCount();
        columns.all().forEach(column -> column.value().finishBlock());
        return this;
    }

    private void addObject(JsonParser json, ValueGuess.Place place) throws IOException {
        JsonRecords.requireObject(json);
        for (KnownKey<ValueGuess> key = columns.next(json, null); key != null; key = columns.next(json, key)) {
            json.nextToken();
            JsonRecords.passOver(json, options.allText() ? null : key.value(), place, options);
        }
        rowCount++;
    }
}
