package dev.skiff.storage.type;

/** How the values of a type lie in memory. Each layout has one class of flat vector, so loops are written per layout. */
public enum Layout {
    /** BOOLEAN, and the type of a bare NULL. */
    BOOLEAN,
    /** TINYINT, SMALLINT and INT; DATE as days since 1970; an interval of months. */
    INT,
    /**
     * BIGINT; DECIMAL of up to 18 digits, unscaled; TIME as nanoseconds of the day; timestamps of precision up to 6 as
     * microseconds since 1970; an interval of microseconds.
     */
    LONG,
    /** DOUBLE, and FLOAT, whose values a double holds exactly. */
    DOUBLE,
    /** DECIMAL of more than 18 digits, unscaled; timestamps of precision above 6 as nanoseconds since 1970. */
    INT128,
    /** Binary values; strings as UTF-8; a VARIANT as its metadata and then its value; a BLOB as {@link BlobValue} encodes it. */
    BYTES,
    /** ARRAY; MAP and MULTISET as arrays of two-field rows. */
    LIST,
    ROW
}
