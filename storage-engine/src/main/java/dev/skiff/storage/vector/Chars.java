package dev.skiff.storage.vector;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Adds and removes the trailing spaces of CHAR values, also inside nested ones. Other types pass through. */
public final class Chars {
    private static final byte[] SPACES = " ".repeat(256).getBytes(StandardCharsets.UTF_8);

    private Chars() {}

    public static boolean isChar(DataType type) {
        return type instanceof StringType text && text.fixed();
    }

    public static String trim(String value) {
        int end = value.length();
        while (end > 0 && value.charAt(end - 1) == ' ') {
            end--;
        }
        return value.substring(0, end);
    }

    public static Vector trim(Vector values) {
        return holdsChar(values.type()) ? respell(values, Chars::trimFlat) : values;
    }

    /** Fills each value up to the length of its type. */
    public static Vector pad(Vector values) {
        return holdsChar(values.type()) ? respell(values, Chars::padFlat) : values;
    }

    private static boolean holdsChar(DataType type) {
        if (type instanceof RowType row) {
            return row.types().stream().anyMatch(Chars::holdsChar);
        }
        return type instanceof ListType list ? holdsChar(list.entryType()) : isChar(type);
    }

    private static Vector respell(Vector values, UnaryOperator<BytesVector> change) {
        if (values instanceof ConstantVector constant) {
            return new ConstantVector(respellFlat(constant.value(), change), values.size());
        }
        if (values instanceof DictionaryVector encoded && encoded.dictionary().size() <= values.size()) {
            FlatVector entries = respellFlat(encoded.dictionary(), change);
            return entries == encoded.dictionary()
                    ? values
                    : new DictionaryVector(entries, encoded.ids(), values.size());
        }
        return respellFlat(values.flatten(), change);
    }

    private static FlatVector respellFlat(FlatVector values, UnaryOperator<BytesVector> change) {
        if (values instanceof RowVector rows) {
            List<FlatVector> fields = rows.fields().stream()
                    .map(field -> respellFlat(field, change))
                    .toList();
            return new RowVector(rows.type(), fields, rows.validity(), rows.size());
        }
        if (values instanceof ListVector lists) {
            FlatVector entries = respellFlat(lists.entries(), change);
            return new ListVector(lists.type(), entries, lists.offsets(), lists.validity(), lists.size());
        }
        return isChar(values.type()) ? change.apply((BytesVector) values) : values;
    }

    private static BytesVector trimFlat(BytesVector values) {
        if (IntStream.range(0, values.size()).allMatch(row -> trimmedLength(values, row) == values.length(row))) {
            return values;
        }
        BytesVector.Builder trimmed = builderLike(values);
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                trimmed.appendNull();
            } else {
                trimmed.append(values.data(), values.start(row), trimmedLength(values, row));
            }
        }
        return trimmed.build();
    }

    private static BytesVector padFlat(BytesVector values) {
        if (IntStream.range(0, values.size()).allMatch(row -> values.isNull(row) || missing(values, row) <= 0)) {
            return values;
        }
        BytesVector.Builder padded = builderLike(values);
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                padded.appendNull();
                continue;
            }
            padded.extend(values.data(), values.start(row), values.length(row));
            for (int left = missing(values, row); left > 0; left -= SPACES.length) {
                padded.extend(SPACES, 0, Math.min(left, SPACES.length));
            }
            padded.endValue();
        }
        return padded.build();
    }

    private static BytesVector.Builder builderLike(BytesVector values) {
        return new BytesVector.Builder(values.type(), values.size(), values.start(values.size()) - values.start(0));
    }

    private static int trimmedLength(BytesVector values, int row) {
        int length = values.length(row);
        while (length > 0 && values.data()[values.start(row) + length - 1] == ' ') {
            length--;
        }
        return length;
    }

    /** The code points that a value lacks. Each has one byte that does not continue another. */
    private static int missing(BytesVector values, int row) {
        int missing = ((StringType) values.type()).length();
        for (int i = values.start(row); i < values.end(row); i++) {
            missing -= (values.data()[i] & 0xC0) == 0x80 ? 0 : 1;
        }
        return missing;
    }
}
