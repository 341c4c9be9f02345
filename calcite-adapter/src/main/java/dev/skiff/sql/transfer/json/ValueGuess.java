package dev.skiff.sql.transfer.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.NumberGuess;
import dev.skiff.sql.transfer.json.Keys.KnownKey;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the type of the values at one place in JSON objects: the most specific one that keeps them all. Each block of a file has its
 * own guesses, which are then added up.
 */
final class ValueGuess {
    /** Anything deeper stays JSON text. */
    private static final int MOST_DEPTH = 32;

    /** More keys than this are data, whatever their values. */
    private static final int MOST_FIELDS = 1000;

    private static final int MOST_NESTED_GUESSES = 10_000;

    /** More keys than this are data if their values are alike. */
    private static final int MANY_FIELDS = 200;

    /** So are more than this, if on average an object has less than a tenth of them. */
    private static final int SEVERAL_FIELDS = 20;

    private static final int SPARSE = 10;

    /** Numbers, dates and UUIDs name no fields. */
    private static final Pattern DATA_KEY =
            Pattern.compile("-?\\d[-+\\d.:/ TZ]*|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** A double holds every number of so many digits. */
    private static final int DOUBLE_DIGITS = 15;

    private static final int LONGEST_DOUBLE = 40;

    /** Where an object of a file begins. */
    record Place(UserFile file, long line) {}

    private enum Kind {
        BOOLEANS,
        NUMBERS,
        STRINGS,
        ARRAYS,
        OBJECTS
    }

    private final FileOptions options;
    private final int depth;

    /** Where each kind first occurred, in that order. */
    private final Map<Kind, Place> kinds = new LinkedHashMap<>(2);

    private final NumberGuess numbers = new NumberGuess();
    private final DateGuess dates;
    private @Nullable Kind lastKind;
    private @Nullable ValueGuess elements;

    // The objects have either fields or, once their keys have turned out to be data, the values of all keys together.
    private @Nullable Keys<ValueGuess> fields;
    private @Nullable ValueGuess mapValues;
    private long objectCount;
    private long keyCount;

    ValueGuess(FileOptions options, int depth) {
        this.options = options;
        this.depth = depth;
        dates = new DateGuess(options);
    }

    /** Reads the value at the parser. */
    void add(JsonParser json, Place place) throws IOException {
        switch (json.currentToken()) {
            case VALUE_STRING -> {
                note(Kind.STRINGS, place);
                dates.add(json);
            }
            case VALUE_NUMBER_INT -> {
                note(Kind.NUMBERS, place);
                addInteger(json);
            }
            case VALUE_NUMBER_FLOAT -> {
                note(Kind.NUMBERS, place);
                addFraction(json);
            }
            case VALUE_TRUE, VALUE_FALSE -> note(Kind.BOOLEANS, place);
            case START_ARRAY, START_OBJECT -> addNested(json, place);
            default -> {}
        }
    }

    /** Notes only whether the parser is at an array or an object, which is enough to tell whether the type is still STRING. */
    void addUnread(JsonParser json, Place place) {
        note(json.isExpectedStartArrayToken() ? Kind.ARRAYS : Kind.OBJECTS, place);
    }

    /** Looks at the values that were kept for the end of their block. */
    void finishBlock() {
        dates.finishBlock();
        children().forEach(ValueGuess::finishBlock);
    }

    /** Takes in what later values have shown, and leaves their guess as it is. */
    void add(ValueGuess later) {
        later.kinds.forEach(kinds::putIfAbsent);
        numbers.add(later.numbers);
        dates.add(later.dates);
        objectCount += later.objectCount;
        keyCount += later.keyCount;
        if (later.elements != null) {
            elements().add(later.elements);
        }
        if (later.mapValues != null) {
            toMap().add(later.mapValues);
        }
        for (KnownKey<ValueGuess> field : later.allFields()) {
            (mapValues == null ? fields().named(field.name()).value() : mapValues).add(field.value());
        }
        if (allFields().size() > MOST_FIELDS) {
            toMap();
        }
    }

    /** Keeps keys that are data from filling the memory at any depth, and returns the number of guesses that remain. */
    int limitSize() {
        int size = 1 + children().stream().mapToInt(ValueGuess::limitSize).sum();
        if (size > MOST_NESTED_GUESSES && fields != null) {
            toMap();
            return limitSize();
        }
        return size;
    }

    DataType type(String path, Consumer<String> warnings) {
        List<Kind> found = List.copyOf(kinds.keySet());
        if (found.size() > 1) {
            Place place = Objects.requireNonNull(kinds.get(found.get(1)));
            warnings.accept(place.file() + ", line " + place.line() + ": '" + path + "' is text, because it has "
                    + (found.get(1) + " as well as " + found.get(0)).toLowerCase(Locale.ROOT));
        }
        if (found.size() != 1) {
            return StringType.STRING;
        }
        return switch (found.get(0)) {
            case BOOLEANS -> SimpleType.BOOLEAN;
            case NUMBERS -> numbers.type();
            case STRINGS -> dates.type();
            case ARRAYS ->
                depth == MOST_DEPTH
                        ? StringType.STRING
                        : new ArrayType(elements().type(path + "[]", warnings));
            case OBJECTS -> depth == MOST_DEPTH ? StringType.STRING : objectType(path, warnings);
        };
    }

    private void note(Kind kind, Place place) {
        if (kind != lastKind) {
            kinds.putIfAbsent(kind, place);
            lastKind = kind;
        }
    }

    private void addInteger(JsonParser json) throws IOException {
        int digits = json.getTextLength() - (json.getTextCharacters()[json.getTextOffset()] == '-' ? 1 : 0);
        numbers.addDigits(digits, 0);
        if (digits > DOUBLE_DIGITS) {
            numbers.ruleOutDouble();
        }
        if (digits > DecimalType.MAX_LONG_PRECISION && json.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
            numbers.ruleOutLong();
        }
    }

    private void addFraction(JsonParser json) throws IOException {
        char[] text = json.getTextCharacters();
        int end = json.getTextOffset() + json.getTextLength();
        int start = json.getTextOffset() + (text[json.getTextOffset()] == '-' ? 1 : 0);
        int point = start;
        boolean plain = true;
        for (int i = start; i < end; i++) {
            point = text[i] == '.' ? i : point;
            plain &= text[i] <= '9';
        }
        if (plain) {
            numbers.addDigits(point - start, end - point - 1);
        } else {
            numbers.addApproximate();
        }
        boolean mayRound = plain ? end - start > DOUBLE_DIGITS + 1 : !json.isNaN();
        if (mayRound && numbers.fitsDouble() && !isDouble(json.getText())) {
            numbers.ruleOutDouble();
        }
    }

    /** Whether the nearest double has all the digits that are written, as it does if they were printed from it. */
    private static boolean isDouble(String number) {
        double value = number.length() > LONGEST_DOUBLE ? Double.NaN : NumberInput.parseDouble(number, true);
        if (!Double.isFinite(value) || value == 0) {
            return number.chars().takeWhile(c -> c <= '9').noneMatch(c -> c > '0');
        }
        String shortest = NumberOutput.toString(value, true);
        if (shortest.equals(number)) {
            return true;
        }
        BigDecimal written = new BigDecimal(number);
        return written.compareTo(new BigDecimal(shortest)) == 0
                || written.compareTo(new BigDecimal(value).round(new MathContext(written.precision()))) == 0;
    }

    private void addNested(JsonParser json, Place place) throws IOException {
        addUnread(json, place);
        if (depth == MOST_DEPTH) {
            json.skipChildren();
        } else if (json.isExpectedStartArrayToken()) {
            while (json.nextToken() != JsonToken.END_ARRAY) {
                elements().add(json, place);
            }
        } else {
            objectCount++;
            for (KnownKey<ValueGuess> key = fields().next(json, null); key != null; key = fields().next(json, key)) {
                keyCount++;
                json.nextToken();
                key.value().add(json, place);
            }
        }
    }

    private DataType objectType(String path, Consumer<String> warnings) {
        List<String> names = allFields().stream().map(KnownKey::name).toList();
        // A query could not tell such fields apart, or name them.
        Set<String> distinct = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        boolean noRow = names.isEmpty() || names.stream().anyMatch(name -> name.isBlank() || !distinct.add(name));
        boolean likeData = names.size() > MANY_FIELDS
                || (names.size() > SEVERAL_FIELDS && keyCount * SPARSE < objectCount * names.size())
                || names.stream().allMatch(DATA_KEY.asMatchPredicate());
        if (noRow || likeData) {
            ValueGuess values = valuesOfAllKeys();
            if (noRow || values.kinds.size() <= 1) {
                return new MapType(StringType.STRING, values.type(path + ".*", warnings));
            }
        }
        return new RowType(allFields().stream()
                .map(field -> new Field(field.name(), field.value().type(path + "." + field.name(), warnings)))
                .toList());
    }

    private ValueGuess valuesOfAllKeys() {
        ValueGuess values = mapValues == null ? child() : mapValues;
        allFields().forEach(field -> values.add(field.value()));
        return values;
    }

    private ValueGuess toMap() {
        mapValues = valuesOfAllKeys();
        fields = null;
        return mapValues;
    }

    private ValueGuess elements() {
        elements = elements == null ? child() : elements;
        return elements;
    }

    private Keys<ValueGuess> fields() {
        fields = fields == null ? new Keys<>(name -> child()) : fields;
        return fields;
    }

    private Collection<KnownKey<ValueGuess>> allFields() {
        return fields == null ? List.of() : fields.all();
    }

    private List<ValueGuess> children() {
        return Stream.concat(
                        Stream.of(elements, mapValues).filter(Objects::nonNull),
                        allFields().stream().map(KnownKey::value))
                .toList();
    }

    private ValueGuess child() {
        return new ValueGuess(options, depth + 1);
    }
}
