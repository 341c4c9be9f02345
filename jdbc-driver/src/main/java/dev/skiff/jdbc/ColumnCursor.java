package dev.skiff.jdbc;

import dev.skiff.sql.function.text.Utf8;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/** One column of the current batch, with its shape resolved once so that a getter is an array look-up. */
final class ColumnCursor {
    private final DataType type;
    private FlatVector values;
    private int @Nullable [] ids;
    /** The entries of a dictionary that have been made into strings, which are then shared by all its rows. */
    private @Nullable String @Nullable [] strings;

    private boolean isAscii;

    ColumnCursor(DataType type) {
        this.type = type;
        values = Vector.of(type);
    }

    void load(Vector vector) {
        FlatVector previous = values;
        if (vector instanceof DictionaryVector encoded) {
            values = encoded.dictionary();
            ids = encoded.ids();
        } else if (vector instanceof ConstantVector constant) {
            values = constant.value();
            ids = new int[vector.size()];
        } else {
            values = (FlatVector) vector;
            ids = null;
        }
        if (values != previous) {
            strings = ids != null && values instanceof BytesVector && values.size() <= vector.size()
                    ? new String[values.size()]
                    : null;
            isAscii = ids == null
                    && type instanceof StringType
                    && values instanceof BytesVector texts
                    && Utf8.isAscii(texts.data(), texts.start(0), texts.start(texts.size()));
        }
    }

    DataType type() {
        return type;
    }

    FlatVector values() {
        return values;
    }

    /** Where a row's value is in {@link #values}. */
    int slot(int row) {
        return ids == null ? row : ids[row];
    }

    @SuppressWarnings("deprecation") // That constructor is right for ASCII, and takes half the time of a decoder.
    String string(int slot) {
        if (isAscii) {
            BytesVector texts = (BytesVector) values;
            return new String(texts.data(), 0, texts.start(slot), texts.length(slot));
        }
        if (strings == null) {
            return ((BytesVector) values).getString(slot);
        }
        String text = strings[slot];
        if (text == null) {
            text = ((BytesVector) values).getString(slot);
            strings[slot] = text;
        }
        return text;
    }
}
