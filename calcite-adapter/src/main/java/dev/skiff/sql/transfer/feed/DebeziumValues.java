package dev.skiff.sql.transfer.feed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.transfer.convert.ColumnMatch;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's encodings: dates and times as counts since 1970 or midnight, decimals and binary values in Base64. A schema names
 * each one. Without a schema the table's column has to tell, and what could be read in two ways is refused.
 *
 * @param timeUnit the unit of all counts that no schema explains, if the statement gives it
 * @param decimalsAreText whether decimals that no schema explains are digits or Base64, if the statement says so
 */
record DebeziumValues(
        @Nullable ChronoUnit timeUnit, @Nullable Boolean decimalsAreText, Consumer<String> warnings) {
    private static final List<ChronoUnit> UNITS = List.of(ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS);
    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");
    private static final Pattern LOGICAL_NAME =
            Pattern.compile("^(io\\.debezium\\.(time|data)|org\\.apache\\.kafka\\.connect\\.data)\\.");

    /** A count in a unit that is too fine for it falls between these, for any time from 1900 to 2200. */
    private static final Instant EARLIEST_SUSPECT = Instant.parse("1969-12-01T00:00:00Z");

    private static final Instant LATEST_SUSPECT = Instant.parse("1970-04-01T00:00:00Z");
    private static final Instant YEAR_10000 = Instant.parse("+10000-01-01T00:00:00Z");
    private static final Instant YEAR_1 = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant YEAR_1980 = Instant.parse("1980-01-01T00:00:00Z");
    private static final Instant YEAR_2200 = Instant.parse("2200-01-01T00:00:00Z");

    /** What PostgreSQL's connector sends for a timestamp that is infinite. */
    private static final Set<Long> INFINITIES =
            Set.of(9223372036825200000L, -9223372036832400000L, Long.MAX_VALUE, Long.MIN_VALUE);

    /** The declarations of a struct's fields, by their names. */
    static JsonNode fieldsOf(JsonNode struct) {
        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        struct.path("fields").forEach(field -> fields.set(field.path("field").asText(), field));
        return fields;
    }

    static DataType typeOf(JsonNode declaration) {
        JsonNode parameters = declaration.path("parameters");
        int precision = parameters.path("connect.decimal.precision").asInt(DecimalType.MAX_PRECISION);
        int scale = parameters.path("scale").asInt();
        return switch (logicalName(declaration)) {
            case "Date", "IsoDate" -> SimpleType.DATE;
            case "Time" -> new TimeType(3);
            case "Timestamp" -> new TimestampType(3, false);
            case "MicroTimestamp" -> new TimestampType(6, false);
            case "NanoTimestamp", "IsoTimestamp" -> new TimestampType(9, false);
            case "ZonedTimestamp" -> new TimestampType(6, true);
            // A TIME holds only milliseconds, and no DECIMAL every scale.
            case "MicroTime", "NanoTime", "VariableScaleDecimal" -> StringType.STRING;
            case "Decimal" ->
                precision > DecimalType.MAX_PRECISION || scale < 0 || scale > precision
                        ? StringType.STRING
                        : new DecimalType(precision, scale);
            default ->
                switch (declaration.path("type").asText()) {
                    case "boolean" -> SimpleType.BOOLEAN;
                    case "int8", "int16", "int32" -> SimpleType.INT;
                    case "int64" -> SimpleType.BIGINT;
                    case "float", "float32", "double", "float64" -> SimpleType.DOUBLE;
                    case "bytes" -> BinaryType.BYTES;
                    case "array" -> new ArrayType(typeOf(declaration.path("items")));
                    default -> StringType.STRING;
                };
        };
    }

    JsonNode decode(JsonNode value, JsonNode declaration, DataType column) {
        if (value.isArray()) {
            ArrayNode elements = JsonNodeFactory.instance.arrayNode();
            DataType element = column instanceof ArrayType array ? array.element() : StringType.STRING;
            value.forEach(item -> elements.add(decode(item, declaration.path("items"), element)));
            return elements;
        } else if (value.isObject() && column instanceof RowType row) {
            ObjectNode fields = JsonNodeFactory.instance.objectNode();
            JsonNode declarations = fieldsOf(declaration);
            value.fieldNames().forEachRemaining(name -> {
                int field = ColumnMatch.find(row, name);
                DataType type = field < 0 ? StringType.STRING : row.field(field).type();
                fields.set(name, decode(value.path(name), declarations.path(name), type));
            });
            return fields;
        } else if (value.isNull()) {
            return value;
        }
        try {
            return declaration.isObject() ? declared(value, declaration, column) : undeclared(value, column);
        } catch (DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException("it is out of the range of " + column, e);
        }
    }

    private JsonNode declared(JsonNode value, JsonNode declaration, DataType column) {
        String name = logicalName(declaration);
        ChronoUnit unit = UNITS.get(name.startsWith("Micro") ? 1 : name.startsWith("Nano") ? 2 : 0);
        // A number column takes a count as it is.
        boolean isCount = value.isIntegralNumber() && !column.kind().isNumeric();
        return switch (name) {
            case "Date" -> isCount ? date(value) : value;
            case "Time", "MicroTime", "NanoTime" -> isCount ? time(count(value), unit) : value;
            case "Timestamp", "MicroTimestamp", "NanoTimestamp" ->
                isCount ? timestamp(Instant.EPOCH.plus(count(value), unit), column) : value;
            case "IsoDate", "IsoTime", "IsoTimestamp" ->
                column.kind() == TypeKind.TIMESTAMP_LTZ ? value : wallClock(value);
            case "Decimal" ->
                value.isTextual()
                        ? decimal(
                                value,
                                declaration.path("parameters").path("scale").asInt())
                        : value;
            case "VariableScaleDecimal" ->
                decimal(value.path("value"), value.path("scale").asInt());
            case "Json" -> column.kind() == TypeKind.VARIANT ? Messages.parse(value.asText()) : value;
            case "Bits" -> column.kind().isNumeric() ? bits(value) : FeedDialect.binary(FeedDialect.fromBase64(value));
            default ->
                declaration.path("type").asText().equals("bytes")
                        ? FeedDialect.binary(FeedDialect.fromBase64(value))
                        : column.kind().isTemporal() ? undeclared(value, column) : value;
        };
    }

    private JsonNode undeclared(JsonNode value, DataType column) {
        TypeKind kind = column.kind();
        if (value.isIntegralNumber() && kind.isTemporal()) {
            long count = count(value);
            return kind == TypeKind.DATE
                    ? date(value)
                    : column instanceof TimeType time
                            ? time(count, unitOfTime(count, time))
                            : timestamp(instant(count, (TimestampType) column), column);
        } else if (kind == TypeKind.DATE || kind == TypeKind.TIME) {
            return wallClock(value);
        } else if (kind.isNumeric() && value.has("scale") && value.has("value")) {
            return decimal(value.path("value"), value.path("scale").asInt());
        } else if (value.isTextual() && column instanceof DecimalType decimal && isBase64(value.asText())) {
            warnings.accept("The feed has no schema, so its decimals are read with the scales of the table's columns,"
                    + " which must be those of the source");
            return decimal(value, decimal.scale());
        }
        return value.isTextual() && FeedDialect.isBinary(column)
                ? FeedDialect.binary(FeedDialect.fromBase64(value))
                : value;
    }

    private boolean isBase64(String decimal) {
        if (decimalsAreText != null) {
            return !decimalsAreText;
        }
        boolean mayBe = !decimal.isEmpty() && decimal.length() % 4 == 0 && decimal.matches("[A-Za-z0-9+/]+=?=?");
        if (mayBe && NUMBER.matcher(decimal).matches()) {
            throw new IllegalArgumentException(
                    "it may be digits or Base64; set DECIMAL_HANDLING to STRING or PRECISE, as the connector has it");
        }
        return mayBe;
    }

    /** Debezium chooses the unit by the source's precision. If the table's is another, the size of the count shows it. Not
     * for the first days of 1970, though, which sources use for no time at all: those must not become later years. */
    private Instant instant(long count, TimestampType column) {
        if (timeUnit != null) {
            return Instant.EPOCH.plus(count, timeUnit);
        }
        Instant expected = Instant.EPOCH.plus(count, UNITS.get(Math.max(0, column.precision() - 1) / 3));
        if (isPlausible(expected, YEAR_1, YEAR_10000) || count == 0) {
            return expected;
        }
        return UNITS.stream()
                .map(unit -> Instant.EPOCH.plus(count, unit))
                .filter(other -> isPlausible(other, YEAR_1980, YEAR_2200))
                .findFirst()
                .orElseThrow(DebeziumValues::unclearUnit);
    }

    private static boolean isPlausible(Instant time, Instant from, Instant to) {
        return !time.isBefore(from)
                && time.isBefore(to)
                && (time.isBefore(EARLIEST_SUSPECT) || time.isAfter(LATEST_SUSPECT));
    }

    /** A TIME holds whole milliseconds at most, which rules out the units that would leave more. */
    private ChronoUnit unitOfTime(long count, TimeType column) {
        if (timeUnit != null || count == 0) {
            return Objects.requireNonNullElse(timeUnit, ChronoUnit.MILLIS);
        }
        long step = column.precision() == 0 ? 1_000_000_000 : 1_000_000;
        List<ChronoUnit> fitting = UNITS.stream()
                .filter(unit -> Duration.of(count, unit).toDays() == 0)
                .filter(unit -> Duration.of(count, unit).toNanos() % step == 0)
                .filter(unit ->
                        unit != ChronoUnit.NANOS || count >= Duration.ofDays(1).toNanos() / 1000)
                .toList();
        if (fitting.size() != 1) {
            throw unclearUnit();
        }
        return fitting.get(0);
    }

    private static IllegalArgumentException unclearUnit() {
        return new IllegalArgumentException(
                "without a schema its unit is not clear; set TIME_UNIT to MILLIS, MICROS or NANOS");
    }

    private static String logicalName(JsonNode declaration) {
        Matcher prefix = LOGICAL_NAME.matcher(declaration.path("name").asText());
        return prefix.find() ? prefix.replaceFirst("") : "";
    }

    private static long count(JsonNode value) {
        long count = value.bigIntegerValue().longValueExact();
        if (INFINITIES.contains(count)) {
            throw new IllegalArgumentException("it stands for infinity, which only a number column can take");
        }
        return count;
    }

    /** As text, even a value without a time zone is marked as UTC. */
    private static JsonNode wallClock(JsonNode value) {
        return value.isTextual() ? TextNode.valueOf(value.asText().replaceFirst("Z$", "")) : value;
    }

    private static JsonNode date(JsonNode days) {
        return TextNode.valueOf(LocalDate.ofEpochDay(count(days)).toString());
    }

    private static JsonNode time(long count, ChronoUnit unit) {
        return TextNode.valueOf(DateTimeFormatter.ISO_LOCAL_TIME.format(
                LocalTime.ofNanoOfDay(Duration.of(count, unit).toNanos())));
    }

    /** The count is of a wall clock, as if it stood in UTC. */
    private static JsonNode timestamp(Instant time, DataType column) {
        String clock = ValueText.of(
                LocalDateTime.ofInstant(time, ZoneOffset.UTC), new TimestampType(9, false), ZoneOffset.UTC);
        return TextNode.valueOf(column.kind() == TypeKind.TIMESTAMP_LTZ ? clock + "Z" : clock);
    }

    private static JsonNode decimal(JsonNode unscaled, int scale) {
        return DecimalNode.valueOf(new BigDecimal(new BigInteger(FeedDialect.fromBase64(unscaled)), scale));
    }

    /** The lowest byte comes first. */
    private static JsonNode bits(JsonNode value) {
        BigInteger number = BitSet.valueOf(FeedDialect.fromBase64(value)).stream()
                .mapToObj(BigInteger.ONE::shiftLeft)
                .reduce(BigInteger.ZERO, BigInteger::or);
        return BigIntegerNode.valueOf(number);
    }
}
