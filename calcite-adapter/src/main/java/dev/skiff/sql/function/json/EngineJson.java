package dev.skiff.sql.function.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.skiff.sql.function.core.Row;
import java.io.IOException;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/**
 * Writes a document again as Spark or Flink sees it, so that Skiff's functions find in it what theirs do. Both stop after the first
 * value, and keep a number's value and not its text.
 */
public final class EngineJson {
    private static final JsonFactory STRICT = new JsonFactory();
    private static final JsonFactory LENIENT = new JsonFactoryBuilder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .build();

    private enum Reading {
        DECIMALS,
        DOUBLES,
        DOUBLES_AND_DISTINCT_KEYS
    }

    private EngineJson() {}

    public static @Nullable String withDecimals(Row row) {
        return copy(row.string(0), Reading.DECIMALS);
    }

    /** Of equal keys, Spark's functions take the first, the last or all, which one tree cannot stand for. */
    public static @Nullable String withDoubles(Row row) {
        String copy = copy(row.string(0), Reading.DOUBLES_AND_DISTINCT_KEYS);
        if (copy == null && withDoubles(row.string(0)) != null) {
            throw row.invalid(
                    "an object has a key twice, which the dialect spark refuses. The dialect skiff takes the last");
        }
        return copy;
    }

    public static @Nullable String withDoubles(String json) {
        return copy(json, Reading.DOUBLES);
    }

    /** Null if the text does not start with a value. */
    private static @Nullable String copy(String json, Reading reading) {
        StringWriter copy = new StringWriter(json.length());
        try (JsonParser parser = (reading == Reading.DECIMALS ? STRICT : LENIENT).createParser(json);
                JsonGenerator writer = STRICT.createGenerator(copy)) {
            parser.configure(
                    JsonParser.Feature.STRICT_DUPLICATE_DETECTION, reading == Reading.DOUBLES_AND_DISTINCT_KEYS);
            do {
                JsonToken token = parser.nextToken();
                if (token == null) {
                    return null;
                } else if (token != JsonToken.VALUE_NUMBER_FLOAT) {
                    writer.copyCurrentEvent(parser);
                } else if (reading == Reading.DECIMALS) {
                    writer.writeNumber(parser.getDecimalValue());
                } else {
                    writer.writeNumber(parser.getDoubleValue());
                }
            } while (!parser.getParsingContext().inRoot());
        } catch (StreamConstraintsException e) {
            throw JsonDocuments.tooLarge(e);
        } catch (IOException | NumberFormatException e) {
            return null;
        }
        return copy.toString();
    }
}
