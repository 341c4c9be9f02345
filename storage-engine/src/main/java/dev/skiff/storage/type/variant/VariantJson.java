package dev.skiff.storage.type.variant;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DecimalType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Between variants and JSON text, with the kinds of number and the spellings that Paimon chooses. */
public final class VariantJson {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Encoding.MAX_BYTES)
                    .maxNestingDepth(Encoding.MAX_DEPTH)
                    .build())
            .build();

    private static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendLiteral(' ')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[xxx]")
            .toFormatter(Locale.ROOT);

    private VariantJson() {}

    /**
     * The value of a JSON text, in which no object has a name twice.
     *
     * @throws IllegalArgumentException with the reason, if the text has none
     */
    public static Variant parse(String json) {
        return parse(json, false, new VariantBuilder());
    }

    /** As {@link #parse(String)}, with a builder's {@link VariantBuilder#view} as the result. */
    public static Variant parse(String json, boolean lastNameWins, VariantBuilder builder) {
        builder.reset();
        try (JsonParser parser = FACTORY.createParser(json)) {
            if (parser.nextToken() == null) {
                throw new IllegalArgumentException("it is empty, which is not JSON");
            }
            read(parser, lastNameWins, builder);
            if (parser.nextToken() != null) {
                throw new IllegalArgumentException("more follows the end of its JSON");
            }
            return builder.view();
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("it is not JSON: " + e.getOriginalMessage(), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Compact JSON. What that has no kind for is a string: a time in the zone, and binary data in Base64. */
    public static String text(Variant value, ZoneId zone) {
        StringBuilder json = new StringBuilder();
        write(value, zone, json, 0);
        return json.toString();
    }

    private static void read(JsonParser parser, boolean lastNameWins, VariantBuilder builder) throws IOException {
        switch (parser.currentToken()) {
            case START_OBJECT -> {
                VariantBuilder.Opened object = builder.open();
                while (parser.nextToken() != JsonToken.END_OBJECT) {
                    builder.field(utf8(parser.currentName()));
                    parser.nextToken();
                    read(parser, lastNameWins, builder);
                }
                if (!builder.endObject(object) && !lastNameWins) {
                    throw new IllegalArgumentException("an object in its JSON has a duplicate key");
                }
            }
            case START_ARRAY -> {
                VariantBuilder.Opened array = builder.open();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    builder.element();
                    read(parser, lastNameWins, builder);
                }
                builder.endArray(array);
            }
            case VALUE_STRING -> {
                byte[] text = utf8(parser.getText());
                builder.addString(text, 0, text.length);
            }
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> readNumber(parser, builder);
            case VALUE_TRUE, VALUE_FALSE -> builder.addBoolean(parser.getBooleanValue());
            default -> builder.addNull();
        }
    }

    /** Exact, unless it has an exponent or more than 38 digits. */
    private static void readNumber(JsonParser parser, VariantBuilder builder) throws IOException {
        if (parser.hasToken(JsonToken.VALUE_NUMBER_INT)
                && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
            builder.addInteger(parser.getLongValue());
            return;
        }
        String text = parser.getText();
        if (!Character.isDigit(text.charAt(text.length() - 1))) {
            throw new IllegalArgumentException("JSON has no " + text);
        }
        BigDecimal exact = text.indexOf('e') < 0 && text.indexOf('E') < 0 ? new BigDecimal(text) : null;
        if (exact != null && Math.max(exact.precision(), exact.scale()) <= DecimalType.MAX_PRECISION) {
            builder.addDecimal(exact);
            return;
        }
        double nearest = Double.parseDouble(text);
        if (Double.isInfinite(nearest)) {
            throw new IllegalArgumentException("a number in its JSON is beyond the range of DOUBLE");
        }
        builder.addDouble(nearest);
    }

    /** Java would store a question mark for half of a surrogate pair, which JSON can spell. */
    private static byte[] utf8(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                if (new String(bytes, StandardCharsets.UTF_8).equals(text)) {
                    break;
                }
                throw new IllegalArgumentException("an escape in its JSON gives only half of a surrogate pair");
            }
        }
        return bytes;
    }

    private static void write(Variant value, ZoneId zone, StringBuilder json, int depth) {
        boolean isObject = value.kind() == Variant.Kind.OBJECT;
        if (!isObject && value.kind() != Variant.Kind.ARRAY) {
            writeScalar(value.scalar(), zone, json);
            return;
        }
        Encoding.checkDepth(depth);
        json.append(isObject ? '{' : '[');
        for (int position = 0, size = value.size(); position < size; position++) {
            json.append(position == 0 ? "" : ",");
            if (isObject) {
                quote(value.name(position), json);
                json.append(':');
            }
            write(value.member(position), zone, json, depth + 1);
        }
        json.append(isObject ? '}' : ']');
    }

    private static void writeScalar(@Nullable Object scalar, ZoneId zone, StringBuilder json) {
        if (scalar instanceof BigDecimal number) {
            json.append(number.toPlainString());
        } else if (scalar == null
                || scalar instanceof Boolean
                || (scalar instanceof Number number && Double.isFinite(number.doubleValue()))) {
            json.append(scalar);
        } else if (scalar instanceof Bytes bytes) {
            quote(Base64.getEncoder().encodeToString(bytes.array()), json);
        } else if (scalar instanceof Instant instant) {
            quote(TIMESTAMP.format(instant.atZone(zone)), json);
        } else {
            quote(scalar instanceof LocalDateTime reading ? TIMESTAMP.format(reading) : scalar.toString(), json);
        }
    }

    private static void quote(String text, StringBuilder json) {
        json.append('"');
        JsonStringEncoder.getInstance().quoteAsString(text, json);
        json.append('"');
    }
}
