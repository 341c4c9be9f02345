package dev.skiff.storage.type;

/**
 * A data type without its parameters, for use in {@code switch}. A switch that decides something for every type has no {@code
 * default}, so that the compiler shows a new kind each decision that it needs.
 */
public enum TypeKind {
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    DECIMAL,
    STRING,
    BINARY,
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMP_LTZ,
    INTERVAL_MONTHS,
    INTERVAL_MICROS,
    ARRAY,
    MAP,
    MULTISET,
    ROW,
    VARIANT,
    BLOB,
    NULL,
    OPAQUE;

    /**
     * Whether the layout's order and equality mean anything, so that values can be compared, sorted, hashed and grouped. Equal
     * variants can be encoded in many ways, and a BLOB may be only a reference.
     */
    public boolean isComparable() {
        return this != VARIANT && this != BLOB && this != OPAQUE;
    }

    /** Whether files and manifests record a column's bounds, which also lets it be a key. */
    public boolean hasStatistics() {
        return isComparable() && !isNested();
    }

    public boolean isInteger() {
        return this == TINYINT || this == SMALLINT || this == INT || this == BIGINT;
    }

    public boolean isApproximate() {
        return this == FLOAT || this == DOUBLE;
    }

    public boolean isNumeric() {
        return isInteger() || isApproximate() || this == DECIMAL;
    }

    public boolean isBytes() {
        return this == BINARY || this == BLOB;
    }

    public boolean isTimestamp() {
        return this == TIMESTAMP || this == TIMESTAMP_LTZ;
    }

    public boolean isTemporal() {
        return this == DATE || this == TIME || isTimestamp();
    }

    public boolean isInterval() {
        return this == INTERVAL_MONTHS || this == INTERVAL_MICROS;
    }

    public boolean isNested() {
        return this == ARRAY || this == MAP || this == MULTISET || this == ROW;
    }
}
