package dev.skiff.sql.function.core;

import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.type.VariantType;
import org.jspecify.annotations.Nullable;

/** The kinds of value that a function's parameter takes. Each also takes NULL, and most take text that spells a value. */
public enum ParameterType {
    BOOLEAN,
    INT,
    BIGINT,
    DOUBLE,
    /** Any number, which keeps its type. */
    NUMBER,
    STRING,
    BYTES,
    DATE,
    TIME,
    /** A date or either kind of timestamp, which keeps its type. */
    DATETIME,
    INTERVAL,
    ARRAY,
    MAP,
    MULTISET,
    VARIANT,
    BLOB,
    /** Any value, which keeps its type. */
    ANY,
    /** Any value. All such arguments of a call are cast to their common type. */
    T;

    /** The type that an argument is cast to, or null if it cannot be passed. */
    @Nullable
    DataType admit(DataType type) {
        TypeKind kind = type.kind();

        if (takesUnchanged(kind)) {
            // What a function makes of a VECTOR may have another length.
            return this == ARRAY ? ((ArrayType) type).ofAnyLength() : type;
        }
        boolean converts = switch (this) {
            case INT, BIGINT, DOUBLE -> kind.isNumeric() || kind == TypeKind.STRING;
            case STRING -> !kind.isNested() && kind != TypeKind.BINARY && kind != TypeKind.BLOB;
            case BYTES -> kind == TypeKind.STRING || kind == TypeKind.BLOB;
            case DATE, TIME -> kind.isTimestamp() || kind == TypeKind.STRING;
            case BOOLEAN, NUMBER, DATETIME -> kind == TypeKind.STRING;
            case INTERVAL, ARRAY, MAP, MULTISET, VARIANT, BLOB, ANY, T -> false;
        };
        return converts || kind == TypeKind.NULL ? usualType() : null;
    }

    /** How far-fetched it is to pass a type that is admitted; the signature with the lowest sum wins. */
    int distance(DataType type) {
        TypeKind kind = type.kind();
        if (takesUnchanged(kind) || kind == TypeKind.NULL) {
            return 0;
        }
        if (this == STRING) {
            return 5;
        }
        if (kind == TypeKind.STRING) {
            return 3;
        }
        return this == INT && kind != TypeKind.TINYINT && kind != TypeKind.SMALLINT ? 2 : 1;
    }

    private boolean takesUnchanged(TypeKind kind) {
        return switch (this) {
            case BOOLEAN, INT, BIGINT, DOUBLE, STRING, DATE, TIME, ARRAY, MAP, MULTISET, VARIANT, BLOB ->
                kind == usualType().kind();
            case NUMBER -> kind.isNumeric();
            case BYTES -> kind == TypeKind.BINARY;
            case DATETIME -> kind == TypeKind.DATE || kind.isTimestamp();
            case INTERVAL -> kind.isInterval();
            case ANY, T -> true;
        };
    }

    DataType usualType() {
        return switch (this) {
            case BOOLEAN -> SimpleType.BOOLEAN;
            case INT -> SimpleType.INT;
            case BIGINT -> SimpleType.BIGINT;
            case DOUBLE, NUMBER -> SimpleType.DOUBLE;
            case STRING -> StringType.STRING;
            case BYTES -> BinaryType.BYTES;
            case DATE -> SimpleType.DATE;
            case TIME -> new TimeType(6);
            case DATETIME -> TypeRules.TIMESTAMP;
            case INTERVAL -> SimpleType.INTERVAL_MICROS;
            case ARRAY -> new ArrayType(SimpleType.NULL);
            case MAP -> new MapType(SimpleType.NULL, SimpleType.NULL);
            case MULTISET -> new MultisetType(SimpleType.NULL, true);
            case VARIANT -> VariantType.VARIANT;
            case BLOB -> SimpleType.BLOB;
            case ANY, T -> SimpleType.NULL;
        };
    }
}
